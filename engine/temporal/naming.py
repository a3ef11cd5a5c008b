"""Names for a timeline's clusters where there is no map: from what set each apart in its first period."""

import numpy as np
from scipy import sparse

from engine.core.graph import Graph
from engine.core.progress import Progress, Step, silent
from engine.results.descriptions import Descriptions
from engine.temporal.flows import compact


def first_names(graph: Graph, clusters: np.ndarray, progress: Progress = silent) -> tuple[str, ...]:
    """`clusters` is (periods, nodes). A name that an earlier cluster has gets the cluster's number after it."""
    names: dict[int, str] = {}
    leaders = _most_faithful(graph, clusters)
    for done, labels in enumerate(clusters):
        present = np.unique(labels[labels >= 0]).tolist()
        if names.keys() >= set(present):
            continue
        progress(Step(done / len(clusters), "Naming the clusters"))
        described = Descriptions(graph, compact(labels), len(present)).names_by(present, leaders[present])
        taken = set(names.values())
        for cluster, name in zip(present, described, strict=True):
            names.setdefault(cluster, f"{name} ({cluster})" if name in taken else name)
    return tuple(names[cluster] for cluster in sorted(names))


def _most_faithful(graph: Graph, clusters: np.ndarray) -> np.ndarray:
    """For each cluster, the strongest of the nodes that spend most periods in it: its first leader may leave."""
    periods, nodes = np.nonzero(clusters >= 0)
    stays = sparse.csr_array((np.ones(len(nodes)), (clusters[periods, nodes], nodes)))
    stays.data += (graph.strengths / graph.strengths.max() / 2)[stays.indices]
    return stays.argmax(axis=1)
