"""Local worker processes behind one queue."""

import collections
import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, cast

from engine.jobs.job import Call, Job, State
from engine.jobs.worker import send

SECONDS_TO_STOP = 1.5  # a job that reports no progress for this long after a cancel loses its process
CRASH = "The job's process ended unexpectedly, most likely for lack of memory. Nothing else was lost."


class WorkerPool:
    """Starts up to `size` processes as they are needed, and keeps them for the next job."""

    def __init__(self, size: int) -> None:
        self._lock = threading.Lock()
        self._waiting: collections.deque[tuple[Job, Call]] = collections.deque()
        self._workers = [_Worker() for _ in range(size)]
        self._idle = list(self._workers)
        self._last_served: dict[str, _Worker] = {}

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Job:
        job, call = Job(), Call(function, args, kwargs)
        with self._lock:
            if not self._idle:
                self._waiting.append((job, call))
                return job
            # Whoever last ran this module's code has its libraries loaded and its stages cached.
            warm = self._last_served.get(function.__module__)
            worker = warm if warm in self._idle else min(self._idle, key=self._workers.index)
            self._idle.remove(worker)
        threading.Thread(target=self._serve, args=(worker, job, call), daemon=True).start()
        return job

    def close(self) -> None:
        with self._lock:
            while self._waiting:
                self._waiting.pop()[0].cancel()
        for worker in self._workers:
            worker.kill()

    def _serve(self, worker: "_Worker", job: Job, call: Call) -> None:
        while True:
            outcome = worker.run(job, call)
            with self._lock:
                self._last_served[call.function.__module__] = worker
                job.end(*outcome)
                if not self._waiting:
                    self._idle.append(worker)
                    return
                job, call = self._waiting.popleft()


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, job: Job, call: Call) -> tuple[State, Any]:
        if job.cancelled_at:
            return State.CANCELLED, None
        job.state = State.RUNNING
        if self._process is None or self._process.poll() is not None:
            self._process = _spawn()
        calls, answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        answered = threading.Event()
        canceller = threading.Thread(target=self._relay_cancel, args=(job, calls, answered), daemon=True)
        try:
            send(calls, call)
            canceller.start()
            while (answer := pickle.load(answers))[0] is State.RUNNING:
                job.step = answer[1]
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill()
            answer = State.FAILED, RuntimeError(CRASH)
        finally:
            answered.set()
            if canceller.is_alive():
                canceller.join()  # or a late cancel could reach the next job
        return (State.CANCELLED, None) if job.cancelled_at else answer

    def kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def _relay_cancel(self, job: Job, calls: IO[bytes], answered: threading.Event) -> None:
        while job.cancelled_at is None:
            if answered.wait(0.05):
                return
        with contextlib.suppress(OSError):
            send(calls, None)
        if not answered.wait(job.cancelled_at + SECONDS_TO_STOP - time.monotonic()):
            self.kill()


def _spawn() -> subprocess.Popen[bytes]:
    # -P keeps the current folder off the path; the engine is found where this copy of it lies.
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "engine.jobs"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(path)},
    )
