"""How good a clustering is. This is the only place where true labels meet clusters."""

import itertools

import numpy as np
import pandas as pd
from scipy import optimize, sparse

from engine.core.graph import Graph, entry_rows

CAPTIONS = {
    "ami": ("AMI", "Adjusted mutual information with the labels: 0 is chance and 1 is perfect."),
    "ari": ("ARI", "Adjusted Rand index: agreement on pairs of nodes, where 0 is chance and 1 is perfect."),
    "modularity": ("Modularity", "The share of weight inside clusters, beyond what chance gives. It needs no labels."),
    "nmi": ("NMI", "Normalised mutual information. It is not adjusted for chance, so more clusters flatter it."),
    "acc": ("Accuracy", "The share of nodes whose cluster is matched to their label. One big class flatters it."),
    "f1": ("Macro F1", "F1 for each label after the same matching, averaged with all labels counting alike."),
}


def score(graph: Graph, clusters: np.ndarray) -> dict[str, float]:
    scores = {"modularity": modularity(graph.adjacency, clusters)}
    if graph.labels is not None and (labelled := pd.notna(graph.labels)).any():
        scores |= label_scores(pd.factorize(graph.labels[labelled])[0], clusters[labelled])
    return scores


def modularity(adjacency: sparse.csr_array, clusters: np.ndarray) -> float:
    total = adjacency.data.sum()
    inner = adjacency.data[clusters[entry_rows(adjacency)] == clusters[adjacency.indices]].sum()
    volumes = np.bincount(clusters - clusters.min(), adjacency.sum(axis=1)) / total
    return float(inner / total - volumes @ volumes)


def label_scores(labels: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    """With what putting every node in one cluster would score, since accuracy means little without it."""
    from sklearn import metrics  # slow to import, and needed only with labels

    counts = contingency(labels, clusters)
    acc, f1 = _matched_scores(counts)
    one_cluster_acc, one_cluster_f1 = _matched_scores(sparse.csr_array(counts.sum(axis=1)[:, None]))
    return {
        "ami": float(metrics.adjusted_mutual_info_score(labels, clusters)),
        "nmi": float(metrics.normalized_mutual_info_score(labels, clusters)),
        "ari": float(metrics.adjusted_rand_score(labels, clusters)),
        "acc": acc,
        "f1": f1,
        "one_cluster_acc": one_cluster_acc,
        "one_cluster_f1": one_cluster_f1,
    }


def contingency(first: np.ndarray, second: np.ndarray) -> sparse.csr_array:
    """How many nodes each pair of groups shares; rows and columns follow the sorted distinct values."""
    rows, columns = (np.unique(groups, return_inverse=True)[1] for groups in (first, second))
    return sparse.csr_array((np.ones(len(rows), dtype=int), (rows, columns)))


def matches(groups: np.ndarray, reference: np.ndarray) -> dict[int, int]:
    """The best one-to-one pairing of `groups` with those of `reference`. Spare groups are left out."""
    rows, columns = _matching(contingency(groups, reference))
    return dict(zip(np.unique(groups)[rows].tolist(), np.unique(reference)[columns].tolist(), strict=True))


def renumbered(groups: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """`groups` under the numbers of their `matches`; spare groups get new numbers."""
    paired, (distinct, inverse) = matches(groups, reference), np.unique(groups, return_inverse=True)
    spare = itertools.count(reference.max() + 1)
    return np.array([paired[group] if group in paired else next(spare) for group in distinct.tolist()])[inverse]


def mistakes(graph: Graph, clusters: np.ndarray) -> np.ndarray:
    """True for the labelled nodes that accuracy counts as wrong."""
    wrong = np.zeros(graph.n_nodes, dtype=bool)
    if graph.labels is not None and (labelled := pd.notna(graph.labels)).any():
        labels = pd.factorize(graph.labels[labelled])[0]
        wrong[labelled] = renumbered(clusters[labelled], labels) != labels
    return wrong


def _matching(counts: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    return optimize.linear_sum_assignment(counts.toarray(), maximize=True)


def _matched_scores(counts: sparse.csr_array) -> tuple[float, float]:
    """Accuracy and macro F1 after Hungarian matching. A label left without a cluster has F1 0."""
    labels, clusters = _matching(counts)
    hits = counts[labels, clusters]
    f1 = 2 * hits / (counts.sum(axis=1)[labels] + counts.sum(axis=0)[clusters])
    return float(hits.sum() / counts.sum()), float(f1.sum() / counts.shape[0])
