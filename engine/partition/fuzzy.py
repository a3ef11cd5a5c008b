"""Fuzzy c-means on the unit sphere (Eq. 10, corrected): d = 1 − h·μ, Y ∝ d^(−1/(m−1)), μ = normalised Σ Yᵐ h.

Several runs go side by side: centres are (runs, K, width) and memberships (runs, K, nodes).
"""

import torch
from torch.nn import functional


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
