"""This process's GPU: whether it can be trusted, taking it, and leaving it fit for the next job."""

import contextlib
import functools
import gc
import importlib.util
import traceback
from collections.abc import Iterator

import torch

from engine.core.errors import InputError
from engine.numerics import checks, proof
from engine.numerics.ownership import this_process

OUT_OF_MEMORY = (
    "The GPU ran out of memory. Keep a smaller share of nodes, use fewer layers or heads, or choose the CPU."
)


def fault() -> str:
    """Why the GPU that torch sees cannot be used, or "". torch also sees cards that it has no kernels for."""
    return "it stopped working in an earlier run" if this_process.is_broken else fault_in(checks.torch_operations)


def kernel_fault(check: proof.Check) -> str:
    """Why the Triton kernels that `check` tries cannot be used on this process's GPU, or ""."""
    return fault_in(check) if _has_triton() else "Triton is not installed"


@functools.cache
def _has_triton() -> bool:
    return importlib.util.find_spec("triton") is not None


def fault_in(check: proof.Check, afresh: bool = False) -> str:
    """It takes no context on the card."""
    try:
        number = _number()
        card = f"{torch.cuda.get_device_name(number)}, CUDA {torch.version.cuda}"
    except RuntimeError as error:  # as in a process that was forked after CUDA had started
        return proof.summary(error)
    if afresh:
        _known_fault.cache_clear()
        return proof.remembered_fault(check, f"cuda:{number}", card, afresh=True)
    return _known_fault(check, f"cuda:{number}", card)


_known_fault = functools.cache(proof.remembered_fault)


def _number() -> int:
    """A worker that owns no GPU judges by the first."""
    if this_process.worker is None:
        return torch.cuda.current_device()
    return this_process.worker if this_process.worker < torch.cuda.device_count() else 0


def take() -> torch.device:
    this_process.claim(torch.cuda.device_count())
    return torch.device("cuda", _number())


@contextlib.contextmanager
def working_on(device: torch.device) -> Iterator[None]:
    """Running out of memory and a broken context become plain refusals. However it ends, memory is given back."""
    try:
        torch.cuda.set_device(device)  # Triton launches on the current one
        yield
    except BaseException as error:
        is_full = isinstance(error, torch.OutOfMemoryError)
        if is_full or not isinstance(error, Exception):  # or cancelled; a fault keeps its frames, for the debugger
            traceback.clear_frames(error.__traceback__)  # they hold the tensors
            gc.collect()
        if is_full:
            raise InputError(OUT_OF_MEMORY) from None
        if isinstance(error, RuntimeError) and not _answers(device):
            this_process.is_broken = True
            raise InputError(
                f"The GPU stopped working ({proof.summary(error)}). Try again, or choose the CPU."
            ) from None
        raise
    finally:
        give_memory_back()


def _answers(device: torch.device) -> bool:
    try:
        torch.cuda.synchronize(device)
    except RuntimeError:
        return False
    return True


def give_memory_back() -> None:
    if not this_process.is_broken:
        torch.cuda.empty_cache()
