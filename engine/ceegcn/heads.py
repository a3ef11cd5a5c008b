"""Joining the heads (Eq. 8 and 9): h[i] = Σ_t γ[t] · ELU(mixed[i, t] · W₂[t])."""

import torch
from torch.nn import functional


def join_heads(mixed: torch.Tensor, w2: torch.Tensor, shares: torch.Tensor) -> torch.Tensor:
    """mixed (nodes, heads, width), w2 (heads, width, width) and shares (heads) give (nodes, width)."""
    by_head = functional.elu_(torch.bmm(mixed.transpose(0, 1), w2))
    return (shares @ by_head.flatten(1)).view(len(mixed), -1)
