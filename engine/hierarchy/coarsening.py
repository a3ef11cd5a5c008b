"""From a graph to its hierarchy."""

from typing import Any, Unpack

import numpy as np
from scipy import sparse

from engine.core import options
from engine.core.errors import InputError
from engine.core.graph import Graph, as_graph, induced
from engine.core.progress import Progress, silent
from engine.core.public import takes_settings
from engine.hierarchy.merges import cut
from engine.hierarchy.settings import HierarchySettings
from engine.hierarchy.tree import Hierarchy


@takes_settings(HierarchySettings)
def coarsen(
    graph: Any, method: str = "hccg", progress: Progress = silent, **settings: "Unpack[options.Coarsen]"
) -> Hierarchy:
    """Merge the nodes of one connected component, by default the largest, two groups at a time.

    Parameters
    ----------
    graph : Graph, networkx or igraph graph, square matrix, pandas edge list or PyG data
        The graph.
    method : str
        "hccg" merges nodes that share neighbours, "spectral" merges so as to keep λ₂ and λ_max, and "random" is the
        floor for both.
    progress : callable, optional
        Called with each `Step` of the work. Raising in it cancels the call.
    **settings
        Those of the hierarchy.

    Returns
    -------
    Hierarchy
        The tree, which can be cut at any size.

    Examples
    --------
    >>> tree = engine.coarsen(engine.example_graph("karate"), linkage="complete")
    >>> len(set(tree.groups(10)))
    10
    """
    from engine.hierarchy.methods import build_merges

    graph, chosen = as_graph(graph), HierarchySettings.of(method=method, **settings)
    nodes = _component(graph, chosen.component)
    return Hierarchy(graph, chosen, nodes, build_merges(induced(graph.adjacency, nodes), chosen, progress))


def hccg_groups(adjacency: sparse.csr_array, k: int) -> np.ndarray:
    """The default HCCG tree of all nodes, connected or not, cut into `k` groups, or one a node if there are fewer."""
    from engine.hierarchy.methods import build_merges

    return cut(build_merges(adjacency, HierarchySettings()), min(k, adjacency.shape[0]))


def _component(graph: Graph, number: int) -> np.ndarray:
    if graph.n_edges == 0:
        raise InputError("The graph has no edges, so there is nothing to coarsen.")
    nodes = np.flatnonzero(graph.components == number)
    if len(nodes) < 2:
        last = graph.components[graph.degrees > 0].max()
        raise InputError(f"component must be from 0 up to {last:,}, the last one that has an edge, not {number:,}.")
    return nodes
