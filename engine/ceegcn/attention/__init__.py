"""Sparse attention over each node's neighbourhood (Eq. 3 to 8 of the paper), for head t:

    p[i, ·, t] = α-entmax over z of (keys[i, :, t] · keys[z, :, t] + bias[i, z])
    mixed[i, t] = Σ_z p[i, z, t] · values[z]

Heads share their values: W₂ is linear, so applying it after the sum gives Eq. 8 and gathers an eighth of the memory.
"""

import torch

from engine.ceegcn.attention import fused
from engine.ceegcn.attention.neighbourhoods import Neighbourhoods
from engine.numerics.gpu import kernel_fault as fault_of_kernels

__all__ = ["Neighbourhoods", "attend", "default_path", "kernel_fault"]


def attend(
    keys: torch.Tensor, values: torch.Tensor, hoods: Neighbourhoods, alpha: float, path: str | None = None
) -> tuple[torch.Tensor, torch.Tensor]:
    """keys (nodes, 8, heads) and values (nodes, width) give mixed (nodes, heads, width) and p (entries, heads).

    `path` is "cpu", "gpu" or "plain". The width is a multiple of 32. No gradient flows back through p.
    """
    path = path or default_path(keys.device)
    if path == "cpu":  # each path has a slow import of its own
        from engine.ceegcn.attention import cpu

        return fused.attend(cpu, keys, values, hoods, alpha)
    if path == "gpu":
        from engine.ceegcn.attention import gpu

        return fused.attend(gpu, keys, values, hoods, alpha)
    from engine.ceegcn.attention import plain

    return plain.attend(keys, values, hoods, alpha)


def default_path(device: torch.device) -> str:
    if device.type == "cpu":
        return "cpu"
    return "gpu" if device.type == "cuda" and not kernel_fault() else "plain"


def kernel_fault() -> str:
    """Why the fused kernels cannot be used on this process's GPU, or ""."""
    from engine.ceegcn.attention import checks

    return fault_of_kernels(checks.fused_kernels)
