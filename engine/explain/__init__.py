"""Tables that explain a result: its clusters, one node, its edges and its attention."""

from engine.explain.clusters import members, profiles, subgraph, ties
from engine.explain.edges import noise_found, ordered_matrix, suspect_edges
from engine.explain.nodes import find_nodes, pulls, typical_nodes

__all__ = [
    "find_nodes",
    "members",
    "noise_found",
    "ordered_matrix",
    "profiles",
    "pulls",
    "subgraph",
    "suspect_edges",
    "ties",
    "typical_nodes",
]
