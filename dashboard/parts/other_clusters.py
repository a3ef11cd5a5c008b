"""Clusters of the open graph that are not the shown run's, such as another method's, in its names and colours."""

import numpy as np

from dashboard.frame import work, workspace
from engine.core.graph import Graph
from engine.drawing import palette
from engine.results.descriptions import names_of_largest
from engine.results.naming import same_clusters


def colouring(graph: Graph, clusters: np.ndarray, numbers: np.ndarray, whose: str) -> palette.Colouring:
    """`numbers` are the nodes' places in the palette. Until their names are ready, clusters go by their own numbers."""
    names = dict(work.compute(f"Naming {whose} clusters", names_of_largest, graph, clusters) or {})
    if shown := workspace.result():
        same = same_clusters(clusters, shown.main_clusters)
        names |= {cluster: shown.name_of(former) for cluster, former in same.items()}
    return palette.by_number(clusters, numbers, names)
