"""A timeline as frames of an animation: the network with its nodes gathered by cluster, and the map."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.core.graph import Graph, edges_of, induced
from engine.drawing import layout, sea
from engine.geography import gathering, tracks
from engine.geography.view import View
from engine.temporal.flows import ABSENT
from engine.temporal.history import History, Timeline
from engine.temporal.periods import adjacencies

# Each is the most in one frame, and in all of them together.
MAX_NODES = (1_000, 40_000)
MAX_EDGES = (500, 15_000)
MAX_TRACK_POINTS = (4_000, 60_000)
MAP_ASPECT, MAP_PIXELS = 1.25, 520


@dataclass(frozen=True)
class Frame:
    xy: np.ndarray  # of the film's nodes in the network; NaN for the absent
    edges: np.ndarray  # (edges, 2), as positions among those
    centres: pd.DataFrame  # cluster, x, and y at its top
    at_sea: np.ndarray | None = None  # like `xy`, on the map
    tracks: tuple[np.ndarray, np.ndarray] | None = None
    spots: pd.DataFrame | None = None


@dataclass(frozen=True)
class Film:
    nodes: np.ndarray
    frames: list[Frame]
    view: View | None


def film(graph: Graph, history: History) -> Film:
    days, count = history.of(graph), len(history.periods)
    most_nodes, most_edges, most_points = (
        min(one, whole // count) for one, whole in (MAX_NODES, MAX_EDGES, MAX_TRACK_POINTS)
    )
    present = np.flatnonzero((days.clusters != ABSENT).any(0))
    nodes = present[layout.sample(len(present), most_nodes)]
    view = None if graph.tracks is None else sea.Waters(graph, graph.tracks).view(present, MAP_ASPECT)
    starts, ends = (pd.Index(days.periods[bound]) for bound in ("period", "end"))
    frames, seats = [], _seats(days.clusters)
    for period, adjacency in enumerate(adjacencies(graph, starts, ends)):
        source, target, weight = edges_of(induced(adjacency, nodes))
        chance = np.random.default_rng(0).random(len(weight)) ** (weight.mean() / weight) if len(weight) else weight
        edges = np.column_stack([source, target])[np.argsort(-chance)[:most_edges]]  # a sample, by weight
        xy, centres = _gathered(days.clusters[:, nodes], period, seats)
        on_map = _on_map(days, period, nodes, view, most_points) if view else ()
        frames.append(Frame(xy, edges, centres, *on_map))
    return Film(nodes, frames, view)


def _seats(clusters: np.ndarray) -> list[dict[int, int]]:
    """For each period, each cluster's cell in a grid. It keeps that for as long as it is there."""
    seats: list[dict[int, int]] = [{}]
    for labels in clusters:
        here = np.unique(labels[labels != ABSENT]).tolist()
        kept = {cluster: seat for cluster, seat in seats[-1].items() if cluster in here}
        free = sorted(set(range(len(here))) - set(kept.values()))
        newcomers = sorted((cluster for cluster in here if cluster not in kept), key=lambda cluster: cluster < 0)
        seats.append(kept | dict(zip(newcomers, free, strict=False)))
    return seats[1:]


def _gathered(clusters: np.ndarray, period: int, seats: list[dict[int, int]]) -> tuple[np.ndarray, pd.DataFrame]:
    """Each cluster is a sunflower in its cell, with an area that follows its size."""
    columns = int(np.ceil(np.sqrt(max(max(taken.values(), default=0) for taken in seats) + 1)))
    largest = max(np.bincount(labels[labels != ABSENT] + 1, minlength=1).max() for labels in clusters)
    xy, centres = np.full((clusters.shape[1], 2), np.nan, np.float32), []
    for cluster, seat in seats[period].items():
        if not len(members := np.flatnonzero(clusters[period] == cluster)):
            continue
        row, column = divmod(seat, columns)
        rank = np.arange(len(members))
        petals = 0.4 * np.sqrt((rank + 0.5) / largest) * np.exp(1j * np.pi * (3 - np.sqrt(5)) * rank)
        xy[members] = np.column_stack([column + petals.real, -row + petals.imag])
        centres.append((cluster, column, -row + np.abs(petals).max()))
    return xy, pd.DataFrame(centres, columns=["cluster", "x", "y"])


def _on_map(days: Timeline, period: int, nodes: np.ndarray, view: View, most_points: int) -> tuple:
    start, end = days.periods[["period", "end"]].iloc[period]
    waters = sea.Waters(days.graph, gathering.fixes_between(days.graph, start, end))
    at_sea = np.column_stack(view.project(waters.positions.reindex(nodes))).astype(np.float32)
    lines = tracks.broken(tracks.drawn(waters.legs, view, most_points, sea.NO_NODES)[0])
    spots = waters.hot_spots(days.clusters[period]).query("rank == 0")
    return at_sea, lines, sea.labelled(spots, view, days.colouring(period), pixels=MAP_PIXELS)
