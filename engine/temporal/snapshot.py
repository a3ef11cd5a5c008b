"""One period's edges, and what they say of a partition, under the planted-partition model of `partition.evidence`."""

import numpy as np
from scipy import sparse

from engine.core.graph import induced
from engine.numerics.leiden import Leiden
from engine.numerics.weights import rescaled
from engine.partition.evidence import effective_edges, rates
from engine.temporal.flows import ABSENT

MIN_RATE_BETWEEN = 0.05  # or one stray edge between clusters that seldom touch would outweigh any history
LEIDEN_ITERATIONS = 3


class Snapshot:
    """Labels that go in and out are of the `nodes` that have an edge, unless they are said to be of all."""

    def __init__(self, adjacency: sparse.csr_array) -> None:
        self.size = adjacency.shape[0]
        self.nodes = np.flatnonzero(np.diff(adjacency.indptr))
        weights = rescaled(adjacency, "balanced").astype(np.float64)
        # In this unit a weight of 1 is as much evidence as one edge of an unweighted graph.
        self.everywhere = weights * (2 * effective_edges(weights) / weights.sum())
        self.weights = induced(self.everywhere, self.nodes)
        self.strengths = self.weights.sum(axis=1)
        self.total = self.strengths.sum()

    def of_all(self, labels: np.ndarray) -> np.ndarray:
        whole = np.full(self.size, ABSENT)
        whole[self.nodes] = labels
        return whole

    def leiden(self, resolution: float, seed: list[int], weights: sparse.csr_array | None = None) -> np.ndarray:
        """`weights`, over all nodes, stand in for its own."""
        own = self.weights if weights is None else induced(weights, self.nodes)
        return Leiden(own).partition(resolution, np.random.SeedSequence(seed), LEIDEN_ITERATIONS).astype(int)

    def links(self, labels: np.ndarray) -> np.ndarray:
        """(nodes, clusters): each node's weight to each cluster."""
        return (self.weights @ members(labels)).toarray()

    def log_likelihoods(self, labels: np.ndarray, links: np.ndarray) -> np.ndarray:
        """(nodes, clusters): of each node's edges, were it in each cluster and all the others where they are."""
        one_hot = members(labels)
        within, between = self._rates(one_hot, links)
        others = one_hot.T @ self.strengths - one_hot.toarray() * self.strengths[:, None]
        return links * np.log(within / between) - self.strengths[:, None] * others / self.total * (within - between)

    def rate_between(self, labels: np.ndarray) -> float:
        """The weight between clusters, as a share of what chance would put there."""
        return self._rates(members(labels), self.links(labels))[1]

    def _rates(self, one_hot: sparse.csr_array, links: np.ndarray) -> tuple[np.ndarray, float]:
        within, between = rates((one_hot.T @ links).diagonal() / self.total, one_hot.T @ self.strengths / self.total)
        between = max(between, MIN_RATE_BETWEEN)
        return np.maximum(within, between), between


def members(labels: np.ndarray) -> sparse.csr_array:
    """(nodes, clusters), one-hot. A node in no cluster has an empty row."""
    inside = labels >= 0
    entries = np.ones(inside.sum()), labels[inside], np.r_[0, np.cumsum(inside)]
    return sparse.csr_array(entries, shape=(len(labels), max(labels.max(), 0) + 1))
