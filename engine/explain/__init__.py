"""Tables that explain a result: its clusters, one node, its edges and its attention."""

from engine.explain.clusters import cluster_weights, members, profiles, subgraph
from engine.explain.edges import noise_auc, ordered_matrix, suspect_edges
from engine.explain.nodes import affinities, find_nodes, typical_nodes
from engine.explain.places import main_clusters

__all__ = [
    "affinities",
    "cluster_weights",
    "find_nodes",
    "main_clusters",
    "members",
    "noise_auc",
    "ordered_matrix",
    "profiles",
    "subgraph",
    "suspect_edges",
    "typical_nodes",
]
