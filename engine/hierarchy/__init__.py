"""Coarse-graining: trees that merge a graph's nodes, and what the smaller graphs keep of its spectrum.

Pages import this package, so the modules that need Numba are imported when they are first used.
"""

from typing import Any

import numpy as np
from scipy import sparse

from engine.core.errors import InputError
from engine.core.graph import Graph, induced
from engine.core.progress import Progress, silent
from engine.hierarchy.comparison import compare
from engine.hierarchy.kuramoto import synchronise
from engine.hierarchy.merges import cut
from engine.hierarchy.settings import HierarchySettings
from engine.hierarchy.study import paper_curves
from engine.hierarchy.tree import Hierarchy

__all__ = [
    "Hierarchy",
    "HierarchySettings",
    "coarsen",
    "compare",
    "hccg_groups",
    "paper_curves",
    "synchronise",
    "warm_up",
]


def coarsen(graph: Graph, method: str = "hccg", progress: Progress = silent, **settings: Any) -> Hierarchy:
    """The hierarchy of one connected component, by default the largest. `settings` are `HierarchySettings`."""
    from engine.hierarchy.methods import build_merges

    chosen = HierarchySettings.of(method=method, **settings)
    nodes = _component(graph, chosen.component)
    merges = build_merges(induced(graph.adjacency, nodes), chosen, progress)
    return Hierarchy(graph, chosen, nodes, merges.copy())


def hccg_groups(adjacency: sparse.csr_array, k: int) -> np.ndarray:
    """The default HCCG tree of all nodes, connected or not, cut into `k` groups, or one a node if there are fewer."""
    from engine.hierarchy.methods import build_merges

    return cut(build_merges(adjacency, HierarchySettings()), min(k, adjacency.shape[0]))


def warm_up() -> None:
    """Compile the kernels into Numba's disk cache."""
    coarsen(Graph.from_scipy(np.eye(4, k=1))).spectrum()


def _component(graph: Graph, number: int) -> np.ndarray:
    if graph.n_edges == 0:
        raise InputError("The graph has no edges, so there is nothing to coarsen.")
    nodes = np.flatnonzero(graph.components == number)
    if len(nodes) < 2:
        last = graph.components[graph.degrees > 0].max()
        raise InputError(f"component must be from 0 up to {last:,}, the last one that has an edge, not {number:,}.")
    return nodes
