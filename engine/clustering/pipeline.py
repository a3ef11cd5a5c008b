"""One run: set small pieces aside, choose K if need be, call the method, then number and score its clusters."""

import time
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from engine.ceegcn.settings import ContractionSettings
from engine.clustering.methods import METHODS
from engine.clustering.settings import METHOD_SETTINGS, RunSettings, method_settings
from engine.core import options
from engine.core.graph import Graph, as_graph, numbered_by_size
from engine.core.problem import Contraction, Found, Problem
from engine.core.progress import Progress, Step, portion, silent
from engine.core.public import takes_settings
from engine.core.scores import score
from engine.results.result import ISOLATED, Result

WEAK_EVIDENCE = (
    "No number of clusters describes this graph better than its degrees alone do. The clusters may be no better than "
    "those of a degree-preserving shuffle; the shuffle test can tell."
)


@takes_settings(**METHOD_SETTINGS)
def cluster(
    graph: Any,
    k: int | None = None,
    method: str = "ceegcn",
    seed: int = 0,
    *,
    preset: str | None = None,
    progress: Progress = silent,
    **settings: "Unpack[options.Cluster]",
) -> Result:
    """Divide a graph's nodes into clusters.

    Parameters
    ----------
    graph : Graph, networkx or igraph graph, square matrix, pandas edge list or PyG data
        The graph.
    k : int, optional
        How many clusters to find. By default it is chosen from the graph.
    method : str
        "ceegcn", or a peer such as "leiden" or "spectral".
    seed : int
        On one device, the same seed gives the same clusters.
    preset : str, optional
        Starting values for the settings, such as "paper" for CeeGCN as its paper describes it.
    progress : callable, optional
        Called with each `Step` of the work. Raising in it cancels the call.
    **settings
        The method's own. Those of other methods are checked and passed over.

    Returns
    -------
    Result
        The clusters, their scores, and tables of the nodes and edges.

    Examples
    --------
    >>> result = engine.cluster(engine.example_graph("karate"), k=2, epochs=5)
    >>> result.k, len(result.nodes), result.scores["modularity"] > 0.3
    (2, 34, True)
    """
    graph = as_graph(graph)
    run = RunSettings(method, k, seed)
    own = method_settings(run.method, preset, dict(settings))
    progress(Step(0, "Loading libraries"))
    chosen = METHODS[run.method]
    started = time.perf_counter()
    if not chosen.uses_k:
        problem, k_evidence = Problem.of(graph, None, run.seed), None
    else:
        problem, k_evidence = _problem_with_k(graph, run, getattr(own, "device", "cpu"), portion(progress, 0, 0.2))
    found = _numbered(
        chosen.fit(problem, own, progress if k_evidence is None else portion(progress, 0.2, 1)), problem, graph
    )
    found_k = int(found.clusters[problem.main].max()) + 1
    if found.noise_score is None:
        from engine.numerics.overlap import jaccard

        found = replace(found, noise_score=1 - jaccard(graph.adjacency, *graph.edges[:2]))
    return Result(
        **vars(replace(found, scores=score(graph, found.clusters) | found.scores)),
        graph=graph,
        settings=run.as_dict() | own.as_dict(),
        k=found_k,
        k_evidence=k_evidence,
        notes=_notes(found.clusters, found_k, problem.k if chosen.uses_k else found_k, k_evidence),
        seconds=time.perf_counter() - started,
    )


@takes_settings(ContractionSettings)
def contract(
    graph: Any,
    k: int | None = None,
    seed: int = 0,
    *,
    progress: Progress = silent,
    **settings: "Unpack[options.Contract]",
) -> Contraction:
    """Find the cores and the subgraph that CeeGCN would train on.

    Parameters
    ----------
    graph : Graph, networkx or igraph graph, square matrix, pandas edge list or PyG data
        The graph.
    k : int, optional
        How many clusters are sought. By default it is chosen from the graph.
    seed : int
        The same seed gives the same subgraph.
    progress : callable, optional
        Called with each `Step` of the work. Raising in it cancels the call.
    **settings
        Those of the contraction.

    Returns
    -------
    Contraction
        `cores` as positions in the graph, each node's `importance`, and `kept`, which is true in the subgraph.

    Examples
    --------
    >>> contraction = engine.contract(engine.example_graph("karate"), k=2, cores=4)
    >>> len(contraction.cores), contraction.kept.shape
    (4, (34,))
    """
    from engine.ceegcn import contraction
    from engine.numerics.device import using

    own = ContractionSettings.of(**settings)
    problem, _ = _problem_with_k(as_graph(graph), RunSettings(k=k, seed=seed), own.device, portion(progress, 0, 0.5))
    with using(own.device) as device:
        return contraction.contract(problem, own, device, portion(progress, 0.5, 1))


def _problem_with_k(
    graph: Graph, run: RunSettings, device_name: str, progress: Progress
) -> tuple[Problem, pd.DataFrame | None]:
    problem = Problem.of(graph, run.k, run.seed)
    if run.k is not None:
        return problem, None
    from engine.numerics.device import using
    from engine.partition.choose_k import evidence_by_k

    with using(device_name) as device:
        # One seed for the search, so that K does not change with the run's.
        table = evidence_by_k(replace(problem, seed=0), device, progress=progress)
    return replace(problem, k=int(table["k"][table["evidence"].idxmax()])), table.copy()


def _numbered(found: Found, problem: Problem, graph: Graph) -> Found:
    own = found.clusters[problem.main]
    by_size = numbered_by_size(own)
    k = by_size.max() + 1
    clusters = np.where(graph.degrees > 0, graph.components - problem.components.max() - 1 + k, ISOLATED)
    clusters[problem.main] = by_size
    if found.memberships is None:
        return replace(found, clusters=clusters)
    former = np.empty(k, dtype=int)
    former[by_size] = own
    unused = np.setdiff1d(np.arange(found.memberships.shape[1]), former)
    return replace(found, clusters=clusters, memberships=found.memberships[:, np.concatenate([former, unused])])


def _notes(clusters: np.ndarray, k: int, wanted: int, k_evidence: pd.DataFrame | None) -> tuple[str, ...]:
    pieces, isolated = clusters.max() + 1 - k, np.count_nonzero(clusters == ISOLATED)
    notes = {
        f"The method used only {k} of the {wanted} clusters.": k < wanted,
        f"Small pieces, each a cluster of its own numbered after the {k}: {pieces:,}.": pieces,
        f"Isolated nodes, in cluster −1: {isolated:,}.": isolated,
        WEAK_EVIDENCE: k_evidence is not None and k_evidence["evidence"].max() <= 0,
    }
    return tuple(note for note, applies in notes.items() if applies)
