"""Where tensors live, and a sparse matrix that multiplies there."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

from engine.core.errors import InputError
from engine.numerics import gpu
from engine.numerics.threads import shared_by_threads

MAX_GPU_ROW = 1024  # entries; on a GPU one thread adds up a whole row, while all the others wait

_global_generator = threading.RLock()


def find_device(name: str) -> torch.device:
    """`auto` takes a GPU only if it has passed its check."""
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("No CUDA GPU was found. Choose the device auto or cpu.")
    if name == "cpu" or not torch.cuda.is_available():
        return torch.device("cpu")
    fault = gpu.fault()
    if fault and name == "cuda":
        raise InputError(f"The GPU failed: {fault}. Choose the device auto or cpu.")
    return torch.device("cpu") if fault else gpu.take()


@shared_by_threads
@contextlib.contextmanager
def _float32_by_default() -> Iterator[None]:
    """Unlike the gradient modes, torch's default dtype belongs to the whole process."""
    callers = torch.get_default_dtype()
    torch.set_default_dtype(torch.float32)
    try:
        yield
    finally:
        if callers != torch.float32:  # or a choice that another thread has made since would be undone
            torch.set_default_dtype(callers)


@contextlib.contextmanager
def using(name: str) -> Iterator[torch.device]:
    """The named device, with torch in the state that the engine expects. All work on tensors is done inside this.

    Gradients are on and new tensors are float32, whatever the caller has chosen; the caller's choices are put back.
    """
    device = find_device(name)
    with (
        torch.inference_mode(False),
        torch.enable_grad(),
        torch.autocast(device.type, enabled=False),
        _float32_by_default(),
        gpu.working_on(device) if device.type == "cuda" else contextlib.nullcontext(),
    ):
        yield device


@dataclass(frozen=True)
class Sparse:
    """CSR rows. Unlike torch's sparse product, this one adds in a fixed order on every device."""

    starts: torch.Tensor
    columns: torch.Tensor
    values: torch.Tensor
    joining: "Sparse | None" = None  # if long rows were cut into pieces, what adds those up

    @classmethod
    def of(cls, matrix: sparse.csr_array, device: torch.device, longest: int | None = None) -> "Sparse":
        """Rows are cut into pieces of at most `longest` entries; by default, only on a GPU."""
        longest = longest or (MAX_GPU_ROW if device.type == "cuda" else max(matrix.nnz, 1))
        bounds, joining = matrix.indptr, None
        if np.diff(bounds).max(initial=0) > longest:
            bounds = np.union1d(bounds, np.arange(0, matrix.nnz, longest))
            pieces = len(bounds) - 1
            of_rows = (np.ones(pieces), np.arange(pieces), np.searchsorted(bounds, matrix.indptr))
            joining = cls.of(sparse.csr_array(of_rows), device, pieces)
        starts, columns = (torch.tensor(array, dtype=torch.int32, device=device) for array in (bounds, matrix.indices))
        return cls(starts, columns, floats(matrix.data, device), joining)

    def __matmul__(self, dense: torch.Tensor) -> torch.Tensor:
        """`dense` is (columns, ...)."""
        table = dense.reshape(len(dense), -1)
        sums = functional.embedding_bag(
            self.columns, table, self.starts, mode="sum", per_sample_weights=self.values, include_last_offset=True
        ).view(-1, *dense.shape[1:])
        return sums if self.joining is None else self.joining @ sums

    def row_sums(self) -> torch.Tensor:
        """Of a square matrix."""
        return self @ self.values.new_ones(len((self.joining or self).starts) - 1)


def floats(array: np.ndarray, device: torch.device) -> torch.Tensor:
    return torch.tensor(np.ascontiguousarray(array), dtype=torch.float32, device=device)


def generator(seed: int, device: torch.device) -> torch.Generator:
    """Every draw goes through one of these: torch's global seed belongs to the caller."""
    return torch.Generator(device).manual_seed(seed)


@contextlib.contextmanager
def seeded_globally(seed: int) -> Iterator[None]:
    """For building PyG's layers, which take no generator. The caller's random state is put back."""
    with _global_generator, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield
