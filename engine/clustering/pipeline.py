"""One run: set small pieces aside, choose K if need be, call the method, then number and score its clusters."""

import time
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from engine.ceegcn.settings import ContractionSettings
from engine.clustering.devices import prepare_device
from engine.clustering.methods import METHODS
from engine.clustering.posing import with_chosen_k, with_features, with_given_k
from engine.clustering.settings import METHOD_SETTINGS, RunSettings, method_settings
from engine.core import options
from engine.core.graph import Graph, as_graph
from engine.core.problem import Contraction, Found, Problem
from engine.core.progress import Progress, Step, portion, silent
from engine.core.public import takes_settings
from engine.core.scores import score
from engine.results.numbering import count_notes, numbered
from engine.results.result import Result


@takes_settings(**METHOD_SETTINGS)
def cluster(
    graph: Any,
    k: int | None = None,
    method: str = "ceegcn",
    seed: int = 0,
    *,
    preset: str | None = None,
    level: int | None = None,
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
    level : int, optional
        Read the trained result out at this many clusters, as `Result.at` does.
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
    run = RunSettings(method, k, seed, level)
    own = method_settings(run.method, preset, dict(settings))
    progress(Step(0, "Loading libraries"))
    chosen = METHODS[run.method]
    device = getattr(own, "device", "cpu")
    on_device = prepare_device(device, chosen.has_attention, graph.n_edges)
    started = time.perf_counter()
    asked = run.k if chosen.uses_k else None
    problem, k_evidence, notes = _problem(graph, asked, run.seed, chosen.needs_k, device, portion(progress, 0, 0.2))
    feature_names: tuple[str, ...] = ()
    if chosen.uses_features:
        problem, feature_names, on_features = with_features(problem, graph, getattr(own, "use_attributes", False))
        notes += on_features
    elif graph.features is not None or graph.feature_columns:
        notes.append(f"{chosen.title} uses the edges alone, and not the nodes' features.")
    found = chosen.fit(problem, own, portion(progress, 0.2, 1))
    found = _completed(numbered(found, problem.to_assign, graph), graph, k_evidence)
    found_k = int(found.clusters[problem.to_assign.main].max()) + 1
    result = Result(
        **vars(found),
        graph=graph,
        settings=run.as_dict() | {"level": None} | own.as_dict(),
        k=found_k,
        feature_names=feature_names,
        notes=(*count_notes(found.clusters, found_k, asked), *notes, *on_device),
        seconds=time.perf_counter() - started,
    )
    return result.at(run.level) if run.level is not None and chosen.has_levels else result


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
    run = RunSettings(k=k, seed=seed)
    problem = _problem(as_graph(graph), run.k, run.seed, True, own.device, portion(progress, 0, 0.5))[0]
    with using(own.device) as device:
        return contraction.contract(problem, own, device, portion(progress, 0.5, 1))


def _problem(
    graph: Graph, k: int | None, seed: int, needs_k: bool, device: str, progress: Progress
) -> tuple[Problem, pd.DataFrame | None, list[str]]:
    """With the support for each K and notes on it, where K was chosen."""
    if k is not None:
        return with_given_k(graph, k, seed, device, progress), None, []
    if needs_k:
        return with_chosen_k(graph, seed, device, progress)
    return Problem.of(graph, None, seed), None, []


def _completed(found: Found, graph: Graph, k_evidence: pd.DataFrame | None) -> Found:
    """With its scores, and with a noise score if the method gave none."""
    if found.noise_score is None:
        from engine.numerics.overlap import jaccard

        found = replace(found, noise_score=1 - jaccard(graph.adjacency, *graph.edges[:2]))
    if k_evidence is not None:
        found = replace(found, k_evidence=k_evidence)
    return replace(found, scores=score(graph, found.clusters) | found.scores)
