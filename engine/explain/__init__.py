"""Tables that explain a result: its clusters, one node, its edges and its attention."""

from engine.explain.clusters import cluster_weights, members, profiles, subgraph
from engine.explain.description import describe, summary
from engine.explain.edges import noise_auc, ordered_matrix, suspect_edges
from engine.explain.nodes import affinities, find_nodes, largest_affinities, typical_nodes, with_node_columns

__all__ = [
    "affinities",
    "cluster_weights",
    "describe",
    "find_nodes",
    "largest_affinities",
    "members",
    "noise_auc",
    "ordered_matrix",
    "profiles",
    "subgraph",
    "summary",
    "suspect_edges",
    "typical_nodes",
    "with_node_columns",
]
