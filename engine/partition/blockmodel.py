"""The last pass: mean-field inference in the planted-partition model of `evidence`."""

import torch
from scipy import sparse

from engine.numerics.device import Sparse
from engine.partition.evidence import effective_edges, rates

MAX_SWEEPS = 20
SWEEPS_BETWEEN_CHECKS = 4  # a check makes the host wait for a GPU
SETTLED = 1e-3  # the mean change in a node's memberships
DAMPING = 0.5  # all nodes move at once, and would swing to and fro without it


class BlockModel:
    def __init__(self, weights: sparse.csr_array, device: torch.device) -> None:
        self.weights = Sparse.of(weights, device)
        self.strengths = self.weights.row_sums()[:, None]
        self.total = self.strengths.sum()
        self.edges_per_weight = 2 * effective_edges(weights) / self.total

    def settle(self, memberships: torch.Tensor, prior: torch.Tensor) -> torch.Tensor:
        """Move each node toward the cluster that its edges favour. `prior` is added to its log-memberships."""
        for sweep in range(1, MAX_SWEEPS + 1):
            links = self.weights @ memberships
            volume = (self.strengths.T @ memberships)[0] / self.total
            within, between = rates((memberships * links).sum(0) / self.total, volume)
            others = torch.addcmul(volume, self.strengths / self.total, memberships, value=-1)
            favour = torch.addcmul(prior, links, self.edges_per_weight * (within / between).log())
            favour.addcmul_(others.mul_(self.strengths), self.edges_per_weight * (within - between), value=-1)
            favour = favour.sub_(favour.amax(1, keepdim=True)).clamp_min_(-40).exp_()  # clear of denormal numbers
            change = favour.div_(favour.sum(1, keepdim=True)).sub_(memberships)
            if sweep % SWEEPS_BETWEEN_CHECKS == 0 and change.abs().sum() < SETTLED * len(change):
                break
            memberships = memberships.add(change, alpha=1 - DAMPING)
        return memberships

    def walk(self, points: torch.Tensor, steps: int) -> torch.Tensor:
        """Smooth by lazy random-walk steps: each time, half a node's own value and half its neighbours' mean."""
        for _ in range(steps):
            points = (self.weights @ points).div_(self.strengths).lerp_(points, 0.5)
        return points
