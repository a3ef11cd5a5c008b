"""Which GPU is this process's. In a pool, worker n owns GPU n, and the others take no context on any."""

from collections.abc import Callable
from dataclasses import dataclass


class GpuElsewhere(BaseException):
    """The job belongs in a worker that owns a GPU. Not an Exception, so that no handler in the work swallows it."""


@dataclass
class Ownership:
    worker: int | None = None  # this process's number in its pool, if it is in one
    announce: Callable[[int], None] = lambda gpus: None  # tells the pool how many GPUs there are
    has_context: bool = False
    is_broken: bool = False  # after some errors, every later call to CUDA in the process fails

    def claim(self, gpus: int) -> None:
        self.announce(gpus)
        if self.worker is not None and self.worker >= gpus:
            raise GpuElsewhere
        self.has_context = True


this_process = Ownership()
