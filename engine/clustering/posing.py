"""From a graph and a user's K to the problem that a method is given: which nodes, how many clusters, which features."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.core.graph import Graph
from engine.core.problem import MAX_K, Problem
from engine.core.progress import Progress
from engine.numerics.weights import rescaled

MIN_PROMOTED, MIN_PROMOTED_SHARE = 5, 0.01  # nodes, and of an average cluster: a small piece that may count among K
MAX_MEMBERSHIPS = 2**28  # nodes × K, which bounds a K that is chosen
MIN_STABILITY = 0.9
WEAK_EVIDENCE = (
    "This graph shows no clear clusters at any K, so those found may be chance. The shuffle test, which compares them "
    "with those of a random graph, can tell."
)


def with_given_k(graph: Graph, k: int, seed: int, device: str, progress: Progress) -> Problem:
    """Small pieces count among the K where the rest of the graph does not support that many."""
    problem = Problem.of(graph, k, seed)
    sizes = np.bincount(graph.components)[problem.n_components :]
    n_pieces = int((sizes >= max(MIN_PROMOTED, MIN_PROMOTED_SHARE * len(problem.main) / k)).sum())
    if n_pieces == 0 or k <= problem.n_components:
        return problem
    problem, levels = _surveyed(problem, device, progress)
    best = levels.loc[levels["evidence"].idxmax()]
    supported = max(int(best["k"]) if best["evidence"] > 0 else 0, problem.n_components)
    promoted = int(np.clip(k - supported, 0, n_pieces))
    return Problem.of(graph, k, seed, problem.n_components + promoted) if promoted else problem


def with_chosen_k(graph: Graph, seed: int, device: str, progress: Progress) -> tuple[Problem, pd.DataFrame, list[str]]:
    """Also the support for each K, and notes on the choice."""
    problem = Problem.of(graph, None, seed)
    problem, levels = _surveyed(problem, device, progress)
    best = max(int(levels["k"][levels["support"].idxmax()]), problem.n_components)
    limit = max(min(MAX_K, MAX_MEMBERSHIPS // len(problem.main)), problem.n_components)
    # A very small graph seldom pays for its description, but there the scan's runs agree.
    is_weak = levels["evidence"].max() <= 0 and levels["stability"][levels["support"].idxmax()] < MIN_STABILITY
    notes = [WEAK_EVIDENCE] if is_weak else []
    if best > limit:
        notes.append(f"The graph supports {best:,} clusters, but at its size Shoal finds at most {limit:,}.")
    return replace(problem, k=min(best, limit)), levels, notes


def with_features(problem: Problem, graph: Graph, all_numeric: bool) -> tuple[Problem, tuple[str, ...], list[str]]:
    """Also the names of the features, and a note on them. `all_numeric` adds the user's numeric columns."""
    from engine.partition.node_features import informative, principal_features

    names = list(graph.feature_columns)
    if all_numeric and graph.attributes is not None:
        numeric = graph.attributes.select_dtypes(["number", "bool"])
        names += [name for name in numeric if name not in names and name not in graph.built_columns]
    columns = graph.attributes[names] if names and graph.attributes is not None else None
    if graph.features is not None:
        names.append(f"a matrix of {graph.features.shape[1]:,} column{'s' * (graph.features.shape[1] > 1)}")
    if not names:
        return problem, (), []
    listed = ", ".join(map(str, names))
    features = informative(principal_features(graph.features, columns), rescaled(graph.adjacency, "balanced"))
    if features is None:
        note = f"Features: {listed}. Linked nodes are no more alike in them than others, so they got no weight."
        return problem, tuple(names), [note]
    return replace(problem, features=features), tuple(names), [f"Features: {listed}."]


def _surveyed(problem: Problem, device: str, progress: Progress) -> tuple[Problem, pd.DataFrame]:
    """Under the usual weights whatever a method's own are, so that all methods on one device get the same K."""
    from engine.numerics.device import using
    from engine.partition.survey import Survey, Weighting

    with using(device) as found:
        survey = Survey(problem, Weighting(), found, progress)
        return replace(problem, survey=survey), survey.levels.drop(columns="run")
