"""Fuzzy c-means on the unit sphere (Eq. 10, corrected): d = 1 − h·μ, Y ∝ d^(−1/(m−1)), μ = normalised Σ Yᵐ h.

Several runs go side by side: centres are (runs, K, width) and memberships (runs, K, nodes).
"""

import math
from typing import NamedTuple

import torch
from torch.nn import functional

NEARLY_HARD = 1.05  # at this m the method is k-means, which finds its way sooner
HARD_STEPS, FUZZY_STEPS = 8, 12
MAX_POINTS = 20_000  # centres are fitted to a sample of larger graphs


class Fit(NamedTuple):
    centres: torch.Tensor
    homes: torch.Tensor  # (runs, K): the component that each cluster lies in
    cost: torch.Tensor  # (runs)


def log_memberships(
    points: torch.Tensor, centres: torch.Tensor, m: float, barred: torch.Tensor | None = None
) -> torch.Tensor:
    closeness = (1 - centres @ points.T).clamp_min(1e-6).log() / (1 - m)
    return (closeness if barred is None else closeness.masked_fill(barred, -torch.inf)).log_softmax(1)


def advance(
    points: torch.Tensor, centres: torch.Tensor, m: float, steps: int, barred: torch.Tensor | None = None
) -> torch.Tensor:
    for _ in range(steps):
        # The floor keeps clear of denormal numbers, which are slow.
        pull = log_memberships(points, centres, m, barred).mul_(m).clamp_min_(-40).exp_()
        centres = functional.normalize(pull @ points, dim=2, eps=1e-30)
    return centres


def outside(homes: torch.Tensor, components: torch.Tensor) -> torch.Tensor | None:
    """(runs, K, nodes): true where a cluster lies in another component than the node. None on a connected graph."""
    return homes[:, :, None] != components if components.any() else None


def fit(points: torch.Tensor, components: torch.Tensor, k: int, m: float, runs: int, random: torch.Generator) -> Fit:
    """`components` are numbered from 0, and there are at most K; each gets a cluster, and none shares one."""
    if len(points) > MAX_POINTS:
        sample = torch.randperm(len(points), generator=random, device=points.device)[:MAX_POINTS]
        points, components = points[sample], components[sample]
    seeds = _spread_seeds(points, components, k, runs, random)
    barred = outside(components[seeds], components)
    centres = advance(points, advance(points, points[seeds], NEARLY_HARD, HARD_STEPS, barred), m, FUZZY_STEPS, barred)
    cost = ((log_memberships(points, centres, m, barred) * m).exp() * (1 - centres @ points.T)).sum((1, 2))
    return Fit(centres, components[seeds], cost)


def _spread_seeds(
    points: torch.Tensor, components: torch.Tensor, k: int, runs: int, random: torch.Generator
) -> torch.Tensor:
    """Greedy k-means++, after one seed in each component. Returns nodes (runs, K)."""
    distance = points.new_full((runs, len(points)), 2.0)
    every_run, tries = torch.arange(runs, device=points.device), 2 + int(math.log(k))
    seeds, n_components = [], int(components.max()) + 1
    for number in range(k):
        chance = distance.clamp_min(1e-9) * (components == number if number < n_components else 1)
        candidates = torch.multinomial(chance, tries, replacement=True, generator=random)
        apart = (1 - points[candidates] @ points.T).masked_fill_(components[candidates][:, :, None] != components, 2.0)
        nearest = torch.minimum(distance[:, None], apart)  # (runs, tries, nodes)
        best = nearest.sum(2).argmin(1)
        distance = nearest[every_run, best]
        seeds.append(candidates[every_run, best])
    return torch.stack(seeds, 1)
