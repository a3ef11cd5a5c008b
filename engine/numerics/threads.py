"""How many threads to compute on, and process-wide switches that several threads may need at once."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager


def thread_count() -> int:
    """The cores that this process may use, but at most OMP_NUM_THREADS, which Shoal's and Dask's workers set."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limit = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return min(cores, int(limit)) if limit.isdecimal() and int(limit) > 0 else cores


def shared_by_threads(
    switch: Callable[[], AbstractContextManager],
) -> Callable[[], contextlib._GeneratorContextManager]:
    """The first thread in enters `switch()` and the last one out leaves it, so none undoes it under another."""
    lock, entered, inside = threading.Lock(), contextlib.ExitStack(), 0

    @contextlib.contextmanager
    def shared() -> Iterator[None]:
        nonlocal inside
        with lock:
            if inside == 0:
                entered.enter_context(switch())
            inside += 1
        try:
            yield
        finally:
            with lock:
                inside -= 1
                if inside == 0:
                    entered.close()

    return shared
