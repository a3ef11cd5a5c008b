"""What every benchmark shares: timing, peak memory in a process of its own, and Markdown tables."""

import concurrent.futures
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

from tests import real_data

DATA = real_data.DATA


def best_seconds(work: Callable[[], Any], repeats: int = 3) -> float:
    """The quickest of several runs: the one least disturbed by the rest of the machine."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes() -> int:
    """The most memory that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def in_fresh_process(function: Callable[..., Any], *args: Any) -> Any:
    """Call a module-level function where no earlier work has raised the peak memory."""
    with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *args).result()


def print_header(*columns: str) -> None:
    print()
    print_row(columns)
    print("|" + "---|" * len(columns))


def print_row(cells: Iterable[Any]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
