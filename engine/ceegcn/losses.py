"""The two losses (Eq. 12 and 13)."""

import math

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

from engine.numerics.device import Sparse
from engine.numerics.rows import take_rows

# Positives and negatives for each node; their means stand for Eq. 13's expectations with Q = 1. The parameters are
# shared by all nodes, so a large graph needs fewer for as steady a gradient.
MAX_SAMPLES, ENOUGH_PAIRS = 4, 4_000


class ContrastiveLoss:
    """−log σ(hᵢ·hᵤ) − E log σ(−hᵢ·hᵥ), with u a neighbour drawn by weight and v any node drawn by strength."""

    def __init__(self, weights: sparse.csr_array, random: torch.Generator) -> None:
        def tensor(array: np.ndarray) -> torch.Tensor:
            return torch.tensor(array, device=random.device)

        running = np.concatenate([[0], np.cumsum(weights.data, dtype=np.float64)])
        degrees = np.diff(weights.indptr)
        self.samples = min(MAX_SAMPLES, math.ceil(ENOUGH_PAIRS / len(degrees)))
        self.random, self.running, self.columns = random, tensor(running), tensor(weights.indices).long()
        self.node_bounds = tensor(running[weights.indptr])
        self.share = tensor(
            (degrees > 0) / np.count_nonzero(degrees) / self.samples
        ).float()  # lone nodes have no positives
        self.signs = tensor(np.repeat([1, -1], self.samples)).float()

    def __call__(self, h: torch.Tensor) -> torch.Tensor:
        draws = torch.rand(2, len(h), self.samples, generator=self.random, device=h.device, dtype=torch.float64)
        within_row = torch.lerp(self.node_bounds[:-1, None], self.node_bounds[1:, None], draws[0])
        positives = self.columns[torch.searchsorted(self.running[1:-1], within_row, right=True)]
        negatives = torch.searchsorted(self.node_bounds[1:-1], draws[1] * self.node_bounds[-1], right=True)
        others = take_rows(h, torch.cat([positives, negatives], 1))  # (nodes, 2 · samples, width)
        return -self.share @ functional.logsigmoid((others * h[:, None]).sum(2) * self.signs).sum(1)


def soft_modularity(weights: Sparse, memberships: torch.Tensor) -> torch.Tensor:
    """Modularity with Σₖ YᵢₖYⱼₖ for δ, in O(edges × K). No gradient flows into the weights."""
    links = weights @ memberships.detach()
    strengths = links.sum(1)
    total = strengths.sum().clamp_min(1e-30)
    inner = (memberships * links).sum()
    # The weights are symmetric, so the gradient of Y·WY is twice that with WY held still.
    return (2 * inner - inner.detach()) / total - (strengths @ memberships / total).square().sum()
