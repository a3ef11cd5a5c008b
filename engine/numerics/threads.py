"""How many threads to compute on, and process-wide switches that several threads may need at once."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TypeVar

import numpy as np

from engine.core.progress import Progress, Step, silent

T = TypeVar("T")
R = TypeVar("R")


def thread_count() -> int:
    """The least of this process's cores, OMP_NUM_THREADS (which workers are given) and torch's own count."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    outermost = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if outermost.isdecimal() and int(outermost) > 0:
        limits.append(int(outermost))
    if torch_threads := getattr(sys.modules.get("torch"), "get_num_threads", None):
        limits.append(torch_threads())
    return min(limits)


def side_by_side(work: Callable[[T], R], items: Sequence[T], progress: Progress = silent, message: str = "") -> list[R]:
    """`work` on each item, on all threads. If one fails, or `progress` cancels, those not yet begun are dropped."""
    pool = ThreadPoolExecutor(thread_count())
    results: list[R] = []
    try:
        for future in [pool.submit(work, item) for item in items]:
            progress(Step(len(results) / len(items), message))
            results.append(future.result())
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def in_shares(work: Callable[[np.ndarray], R], items: np.ndarray, least: int) -> list[R]:
    """`work` on one share of the items for each thread. Another thread is worth starting for every `least` items."""
    threads = min(thread_count(), 1 + len(items) // least)
    return [work(items)] if threads == 1 else side_by_side(work, np.array_split(items, threads))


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
