"""Saying where a run computes, and why it is not where a user might expect."""

import math
import shutil


def prepare_device(name: str, has_attention: bool, edges: float) -> list[str]:
    """Check the named device before any work is spent. Returns notes on a GPU that cannot be used in full."""
    if name == "cpu":
        return []
    from engine.numerics.device import find_device

    note = _shortfall(has_attention, edges)
    find_device(name)
    return [note] if note else []


def automatic_device() -> str:
    """One or two sentences on what the device `auto` means on this machine."""
    import torch

    if torch.cuda.is_available():
        return _shortfall(True, math.inf) or f"The GPU is used: {torch.cuda.get_device_name()}, with fused kernels."
    if torch.version.cuda is None and shutil.which("nvidia-smi"):
        return "The CPU is used. This machine has NVIDIA's driver, but PyTorch was installed without CUDA."
    return "The CPU is used, as no CUDA GPU was found."


def _shortfall(has_attention: bool, edges: float) -> str:
    import torch

    from engine.numerics import gpu

    if not torch.cuda.is_available():
        return ""
    if fault := gpu.fault():
        return f"The CPU is used, as the GPU failed: {fault}. The command shoal doctor tells more."
    if has_attention:
        from engine.ceegcn.attention import kernel_fault

        if fault := kernel_fault():
            return f"The GPU is used without its fused kernels, and so more slowly: {fault}."
    from engine.numerics.leiden.checks import MIN_ENTRIES, batched_leiden

    if 2 * edges >= MIN_ENTRIES and (fault := gpu.kernel_fault(batched_leiden)):
        return f"The GPU is used, but a large graph's resolutions are scanned on the CPU: {fault}."
    return ""
