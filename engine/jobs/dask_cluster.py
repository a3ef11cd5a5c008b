"""The executor interface over a Dask cluster. Its workers need Shoal installed; those that have a GPU use it."""

import contextlib
import os
import threading
from collections.abc import Iterator
from typing import Any

from engine.core.errors import InputError
from engine.jobs.job import CRASH, Call, Job, State

SECONDS_TO_CONNECT = 10

_one_run_at_a_time = threading.Lock()  # on a worker: a run has all its threads, and its GPU


class DaskCluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("Using a cluster needs Dask: install Shoal with its dask extra.") from None
        try:
            self._client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(f"No Dask scheduler answers at {address}.") from None

    @property
    def capacity(self) -> int:
        return max(1, len(self._client.nthreads()))  # a run uses all of a worker's cores

    def submit(self, call: Call, owner: str = "") -> Job:
        """Dask runs a call again elsewhere if its worker dies."""
        job, future = Job(owner), self._client.submit(_perform, call, pure=False)
        future.add_done_callback(lambda done: job.end(*_outcome(done)))
        threading.Thread(target=lambda: job.wait() and future.cancel(), daemon=True).start()
        return job

    def close(self) -> None:
        self._client.close()


def _perform(call: Call) -> tuple[State, Any]:
    from distributed import get_worker

    with _one_run_at_a_time, _computing_on(get_worker().state.nthreads):
        return call.perform()


@contextlib.contextmanager
def _computing_on(threads: int) -> Iterator[None]:
    """Dask limits each library to one thread, as it expects a task for every thread. The limits are put back."""
    import torch
    from threadpoolctl import threadpool_limits

    with contextlib.ExitStack() as undo:
        if "OMP_NUM_THREADS" in os.environ:
            undo.callback(os.environ.update, OMP_NUM_THREADS=os.environ["OMP_NUM_THREADS"])
            os.environ["OMP_NUM_THREADS"] = str(threads)
        undo.callback(torch.set_num_threads, torch.get_num_threads())
        undo.enter_context(threadpool_limits(threads))
        torch.set_num_threads(threads)
        yield


def _outcome(future: Any) -> tuple[State, Any]:
    try:
        return future.result()
    except BaseException:  # Dask's own failures, among them a cancellation when the scheduler goes away
        return State.FAILED, RuntimeError(CRASH)
