"""The evidence for a partition, under a degree-corrected planted-partition model.

The weight expected between nodes i and j is ω · sᵢ·sⱼ / Σs, where ω is their cluster's own if they share one, and one
common value if they do not.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse, special

from engine.numerics.leiden import Leiden

if TYPE_CHECKING:
    import torch

MIN_SHARE = 1e-4  # keeps the rate between clusters above zero where no edge runs between them


class Fit(NamedTuple):
    likelihood: float  # the nats saved by describing the edges with these clusters
    evidence: float  # less the nats spent on naming each node's cluster, and on the rates
    modularity: float
    cut: float  # the share of all weight that lies between clusters

    @property
    def payback(self) -> float:
        """What the clusters save over what they cost to describe."""
        return self.likelihood / max(self.likelihood - self.evidence, 1e-9)


def rates(inner: Any, volume: Any) -> tuple[Any, Any]:
    """ω within each cluster and between clusters, from their shares of all weight and strength. Arrays or tensors."""
    between = (1 - inner.sum()).clip(min=MIN_SHARE) / (1 - (volume * volume).sum()).clip(min=MIN_SHARE)
    return (inner / (volume * volume + 1e-24)).clip(min=between), between


def effective_edges(weights: sparse.csr_array) -> float:
    """Uneven weights carry as much evidence as this smaller number of equal ones (Kish's effective sample size)."""
    values = weights.data.astype(np.float64)
    return float(values.sum() ** 2 / (values @ values) / 2)


class Judge:
    """Scores partitions of one graph. The `device` is for its `leiden`."""

    def __init__(self, weights: sparse.csr_array, device: "torch.device | None" = None) -> None:
        self.leiden, self.edges = Leiden(weights, device), effective_edges(weights)
        self.strengths = weights.sum(axis=1, dtype=np.float64)

    def fit(self, clusters: np.ndarray) -> Fit:
        total, sizes = self.strengths.sum(), np.bincount(clusters)
        inner, volume = self.leiden.inner_weights(clusters) / total, np.bincount(clusters, self.strengths) / total
        within, between = rates(inner, volume)
        cut = max(1 - inner.sum(), 0.0)
        likelihood = self.edges * (inner @ np.log(within) + cut * np.log(between))
        naming = -special.xlogy(sizes, sizes / len(clusters)).sum()
        parameters = (np.count_nonzero(sizes) - 1) * np.log(len(clusters) * self.edges) / 2
        return Fit(likelihood, likelihood - naming - parameters, inner.sum() - volume @ volume, cut)
