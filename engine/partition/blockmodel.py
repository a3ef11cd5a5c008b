"""The last pass, and the evidence for a clustering, both from one degree-corrected planted-partition model.

The weight expected between nodes i and j is ω · sᵢ·sⱼ / Σs, where ω is their cluster's own if they share one, and one
common value if they do not. Memberships are (nodes, runs, K).
"""

import math
from typing import NamedTuple

import torch

from engine.numerics.device import Sparse

SWEEPS = 12
DAMPING = 0.5  # all nodes move at once, and would swing to and fro without it


class _Rates(NamedTuple):
    volume: torch.Tensor  # (runs, K): each cluster's share of all strength
    inner: torch.Tensor  # (runs, K): its share of all weight
    within: torch.Tensor  # (runs, K): ω inside it
    between: torch.Tensor  # (runs, 1)


class BlockModel:
    def __init__(self, weights: Sparse) -> None:
        self.weights, self.strengths = weights, weights.row_sums()
        self.total = self.strengths.sum()
        # Uneven weights carry as much evidence as a smaller number of equal ones (Kish's effective sample size).
        self.worth = self.total / weights.values.square().sum()

    def settle(self, memberships: torch.Tensor, prior: torch.Tensor | None = None) -> torch.Tensor:
        """Move each node toward the cluster that its edges favour. `prior` is added to its log-memberships."""
        strengths = self.strengths[:, None, None]
        for _ in range(SWEEPS):
            links = self.weights @ memberships
            rates = self._rates(memberships, links)
            others = torch.addcmul(rates.volume, strengths / self.total, memberships, value=-1)
            favour = links.mul_(self.worth * (rates.within / rates.between).log())
            favour.addcmul_(others.mul_(strengths), self.worth * (rates.within - rates.between), value=-1)
            favour = favour if prior is None else favour.add_(prior)
            favour = favour.sub_(favour.amax(2, keepdim=True)).clamp_min_(-40).exp_()  # clear of denormal numbers
            memberships = memberships.lerp(favour.div_(favour.sum(2, keepdim=True)), 1 - DAMPING)
        return memberships

    def evidence(self, memberships: torch.Tensor) -> torch.Tensor:
        """(runs): the nats saved by describing the graph with these clusters, less the nats spent on naming them."""
        nodes, _, k = memberships.shape
        hard = torch.zeros_like(memberships).scatter_(2, memberships.argmax(2, keepdim=True), 1.0)
        rates, edges = self._rates(hard, self.weights @ hard), self.worth * self.total / 2
        fit = (rates.inner * rates.within.log()).sum(1) + (1 - rates.inner.sum(1)) * rates.between.log()[:, 0]
        sizes = hard.sum(0)
        naming = -torch.xlogy(sizes, sizes / nodes).sum(1) + (k - 1) * (math.log(nodes) + edges.log()) / 2
        return edges * fit - naming

    def _rates(self, memberships: torch.Tensor, links: torch.Tensor) -> _Rates:
        volume = torch.tensordot(self.strengths, memberships, 1) / self.total + 1e-12
        inner = (memberships * links).sum(0) / self.total
        between = (1 - inner.sum(1, keepdim=True)).clamp_min(1e-4) / (
            1 - volume.square().sum(1, keepdim=True)
        ).clamp_min(1e-4)
        return _Rates(volume, inner, torch.maximum(inner / volume.square(), between), between)
