"""The parent's side of one worker process."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any, cast

import psutil

from engine.core.progress import Step
from engine.jobs.job import CRASH, OUT_OF_MEMORY, State
from engine.jobs.queueing import Execution
from engine.jobs.worker import send

SECONDS_TO_STOP = 4.0  # work that reports no progress for this long after a cancel loses its process
SECONDS_BETWEEN_CHECKS = 0.05


class Process:
    """Started on first use, and again after it has died."""

    def __init__(self, threads: int | None, max_bytes: float, polite: bool) -> None:
        self._threads, self._max_bytes, self._polite = threads, max_bytes, polite
        self._child: subprocess.Popen[bytes] | None = None
        self._failure = CRASH

    def perform(self, execution: Execution) -> tuple[State, Any]:
        execution.report(State.RUNNING, Step(0.0, "Starting"))
        answered, self._failure = threading.Event(), CRASH
        overseer = threading.Thread(target=self._oversee, args=(execution, answered), daemon=True)
        try:
            if self._child is None or self._child.poll() is not None:
                self._child = self._spawn()
            send(cast(IO[bytes], self._child.stdin), execution.call)
            overseer.start()
            while (answer := pickle.load(cast(IO[bytes], self._child.stdout)))[0] is State.RUNNING:
                execution.report(*answer)
        except Exception:  # whatever broke the conversation, this job ends and the next gets a new process
            self.kill()
            answer = State.FAILED, RuntimeError(self._failure)
        answered.set()
        if overseer.is_alive():
            overseer.join()  # or a late cancel could reach the next job
        return answer

    def kill(self) -> None:
        if self._child is not None:
            self._child.kill()
            self._child.wait()

    def _oversee(self, execution: Execution, answered: threading.Event) -> None:
        assert self._child is not None
        deadline = None
        with contextlib.suppress(OSError, psutil.Error):  # the process has died, which `perform` will see
            child = psutil.Process(self._child.pid)
            while not answered.wait(SECONDS_BETWEEN_CHECKS):
                if deadline is None and not execution.is_wanted:
                    deadline = time.monotonic() + SECONDS_TO_STOP
                    send(cast(IO[bytes], self._child.stdin), None)
                if child.memory_info().rss > self._max_bytes:
                    self._failure = OUT_OF_MEMORY
                    self.kill()
                elif deadline and time.monotonic() > deadline:
                    self.kill()

    def _spawn(self) -> subprocess.Popen[bytes]:
        # Workers share cores, so threads that spin while they wait for work must soon give way.
        environment = {"GOMP_SPINCOUNT": "3000", "KMP_BLOCKTIME": "1", "OPENBLAS_THREAD_TIMEOUT": "12", **os.environ}
        if self._threads:
            libraries = ("OMP_NUM", "MKL_NUM", "OPENBLAS_NUM", "NUMBA_NUM", "POLARS_MAX")
            environment |= {f"{library}_THREADS": str(self._threads) for library in libraries}
        # -P keeps the current folder off the path; the engine is found where this copy of it lies.
        path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        environment["PYTHONPATH"] = os.pathsep.join(path)
        command = [sys.executable, "-P", "-m", "engine.jobs"]
        if self._polite:
            command.append("--polite")
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
