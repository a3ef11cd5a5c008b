"""`engine.timeline`."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core import options
from engine.core.errors import InputError
from engine.core.graph import as_graph, edges_of
from engine.core.progress import Progress, Step, portion, silent
from engine.core.public import takes_settings
from engine.core.timed import span_text
from engine.geography.gathering import first_places
from engine.temporal.history import Timeline
from engine.temporal.periods import adjacencies, bounds_of
from engine.temporal.settings import TimelineSettings
from engine.temporal.tracking import Event, track


@takes_settings(TimelineSettings)
def timeline(
    graph: Any, every: Any = None, *, progress: Progress = silent, **settings: "Unpack[options.Timeline]"
) -> Timeline:
    """Cluster a graph period by period, and follow its clusters as they form, merge, split and end.

    Parameters
    ----------
    graph : Graph, networkx or igraph graph, or pandas edge list
        Its edges must have times, as those from AIS, ratings, contact lists and dynamic GEXF do.
    every : str, number or timedelta, optional
        A period's length: "hour", "day", "week", "month", "year", or such as "30min", "6h" and "1D". A number, where
        the times are plain numbers. By default, the longest usual length that gives a few periods.
    progress : callable, optional
        Called with each `Step` of the work. Raising in it cancels the call.

    Returns
    -------
    Timeline
        With the tables `nodes`, `events` and `moves`. A cluster keeps its number from period to period.

    Examples
    --------
    >>> days = engine.timeline(engine.example_graph("fleets"), every="1D")
    >>> len(days.periods), list(days.nodes)[:3]
    (8, ['period', 'node', 'cluster'])
    """
    from engine.temporal.naming import first_names
    from engine.temporal.snapshot import Snapshot
    from engine.temporal.steadying import steady_clusters

    graph = as_graph(graph)
    if hasattr(every, "total_seconds"):
        every = f"{every.total_seconds():f}s"
    chosen = TimelineSettings.of(every=None if every is None else str(every), **settings)
    bounds, length = bounds_of(graph, chosen.every)
    weights = []
    for adjacency in adjacencies(graph, bounds[:-1], bounds[1:]):
        weights.append(adjacency)
        progress(Step(0.2 * len(weights) / len(bounds), "Dividing the edges into periods"))
    table = pd.DataFrame({"period": bounds[:-1], "end": bounds[1:], "edges": [part.nnz // 2 for part in weights]})
    table, weights = table[table["edges"] > 0].reset_index(drop=True), [part for part in weights if part.nnz]
    if len(table) < 2:
        advice = "Choose a shorter period." if len(table) else "The graph has no edge with a time."
        raise InputError(f"{span_text(*graph.time_span)} has edges in fewer than two periods of {length}. {advice}")
    clusters, events = track(steady_clusters([Snapshot(part) for part in weights], chosen, portion(progress, 0.2, 0.9)))
    if clusters.max() < 0:
        raise InputError(
            f"No period of {length} has a cluster of {chosen.min_size} nodes. Lengthen it, or lower min_size."
        )
    table["clusters"] = [len(np.unique(labels[labels >= 0])) for labels in clusters]
    table["modularity"] = [_modularity(*period) for period in zip(weights, clusters, strict=True)]
    happenings = pd.DataFrame(events, columns=Event._fields)
    happenings["others"] = [" ".join(map(str, event.others)) for event in events]
    notes = []
    if empty := len(bounds) - 1 - len(table):
        notes.append(f"{empty:,} of {len(bounds) - 1:,} periods have no edge, and are left out.")
    if length.unit and not isinstance(bounds, pd.DatetimeIndex):
        notes.append("The times are plain numbers, and were taken as seconds.")
    if graph.planted_noise is not None:
        notes.append("Planted noise has no times, and is in no period.")
    days = Timeline(
        graph=graph,
        periods=table,
        clusters=clusters.astype(np.int32),
        happenings=happenings.astype({"period": int, "event": "str", "cluster": int, "others": "str", "nodes": int}),
        settings=chosen.as_dict() | {"every": str(length)},
        notes=tuple(notes),
    )
    if graph.tracks is None:
        return replace(days, trait_names=first_names(graph, clusters, portion(progress, 0.9, 1)))
    progress(Step(0.9, "Naming the clusters"))
    return replace(days, place_names=first_places(graph, table, clusters))


def _modularity(adjacency: sparse.csr_array, labels: np.ndarray) -> float:
    source, target, weight = edges_of(adjacency)
    inner = weight[(labels[source] == labels[target]) & (labels[source] >= 0)].sum() / weight.sum()
    volumes = np.bincount(labels[labels >= 0], adjacency.sum(axis=1)[labels >= 0]) / (2 * weight.sum())
    return float(inner - volumes @ volumes)
