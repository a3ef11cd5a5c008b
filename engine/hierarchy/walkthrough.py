"""HCCG one merge at a time, on a graph small enough to follow by hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.core.graph import Graph
from engine.hierarchy.coarsening import coarsen
from engine.hierarchy.settings import HierarchySettings

# Two knots of nodes and the edge between them, with where to draw each node.
PLACES = {"A": (0, 1), "B": (1, 2), "C": (1, 0), "D": (2, 1), "E": (3.4, 1), "F": (4.4, 2), "G": (4.4, 0)}
EDGES = ("AB", "AC", "BD", "CD", "AD", "DE", "EF", "EG", "FG")
GROUP_DISTANCES: dict[str, Callable[[np.ndarray], float]] = {"average": np.mean, "single": np.min, "complete": np.max}


@dataclass(frozen=True)
class Moment:
    """The state before a merge."""

    groups: np.ndarray  # of each node
    names: list[str]  # of each group
    distances: np.ndarray  # between groups
    weights: np.ndarray  # from the row's group to the column's
    next_pair: tuple[int, ...]  # the two groups that merge next; none at the end


def tiny_graph() -> Graph:
    source, target = np.array([[list(PLACES).index(end) for end in edge] for edge in EDGES]).T
    return Graph.from_edges(list(PLACES), source, target, np.ones(len(EDGES)))


def walk_through(linkage: str = "average", jaccard: str = "weighted") -> list[Moment]:
    """From all nodes apart to one group."""
    from engine.hierarchy.jaccard import distance_matrix

    graph = tiny_graph()
    tree = coarsen(graph, **HierarchySettings(linkage=linkage, jaccard=jaccard).as_dict())
    node_distances = distance_matrix(graph.adjacency, jaccard)
    group_distance = GROUP_DISTANCES[linkage]
    moments = []
    for size in range(graph.n_nodes, 0, -1):
        groups, coarse = tree.groups(size), tree.coarse_graph(size)
        members = [np.flatnonzero(groups == group) for group in range(size)]
        distances = np.array([[group_distance(node_distances[np.ix_(p, q)]) for q in members] for p in members])
        np.fill_diagonal(distances, 0)
        parents = tree.groups(max(size - 1, 1))[[nodes[0] for nodes in members]]
        pair = np.flatnonzero(np.bincount(parents)[parents] == 2)
        names = ["".join(graph.ids[nodes]) for nodes in members]
        weights = coarse.weights.toarray() / coarse.sizes[:, None]
        moments.append(Moment(groups, names, distances, weights, tuple(pair.tolist())))
    return moments
