"""A call says what to compute. An executor takes it, and gives back a job to follow it by."""

import enum
import inspect
import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from engine.core.errors import InputError
from engine.core.progress import Progress, Step, silent
from engine.numerics.ownership import GpuElsewhere


class State(enum.Enum):
    WAITING = enum.auto()
    RUNNING = enum.auto()
    DONE = enum.auto()
    FAILED = enum.auto()
    CANCELLED = enum.auto()


class Cancelled(BaseException):
    """Raised by a progress callback. Not an Exception, so that no handler in the work swallows it."""


CRASH = "The job's process ended unexpectedly, most likely for lack of memory. Nothing else was lost."
OUT_OF_MEMORY = "There was not enough memory for this job. Nothing else was lost."


@dataclass(frozen=True)
class Call:
    """An importable function and its arguments."""

    function: Callable[..., Any]
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = field(default_factory=dict)

    def perform(self, progress: Progress = silent) -> tuple[State, Any]:
        """How it ended, with its result or an exception whose message is written for the user.

        It is WAITING again if it turned out to need a GPU that another worker owns.
        """
        watched = {"progress": progress} if "progress" in inspect.signature(self.function).parameters else {}
        try:
            return State.DONE, self.function(*self.args, **self.kwargs, **watched)
        except Cancelled:
            return State.CANCELLED, None
        except GpuElsewhere:
            return State.WAITING, None
        except InputError as refusal:
            return State.FAILED, refusal.with_traceback(None)
        except MemoryError:
            return State.FAILED, RuntimeError(OUT_OF_MEMORY)
        except Exception as fault:
            logging.exception("A job failed")
            return State.FAILED, RuntimeError(
                f"This job hit a fault in Shoal ({type(fault).__name__}); the log has more."
            )


@dataclass(eq=False)
class Job:
    """One owner's request for a call: its progress, its outcome, and a way to cancel it."""

    owner: str = ""
    state: State = State.WAITING
    step: Step = field(default_factory=lambda: Step(0.0, "Starting"))
    result: Any = None
    error: Exception | None = None
    _ended: threading.Event = field(default_factory=threading.Event)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def cancel(self) -> None:
        """Ends the job at once. The executor stops the work when nobody else is waiting for it."""
        self.end(State.CANCELLED)

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job has ended, after waiting at most `seconds` for it."""
        return self._ended.wait(seconds)

    def report(self, state: State, step: Step) -> None:
        with self._lock:
            if not self._ended.is_set():
                self.state, self.step = state, step

    def end(self, state: State, outcome: Any = None) -> None:
        """Only the first ending counts."""
        with self._lock:
            if not self._ended.is_set():
                self.result = outcome if state is State.DONE else None
                self.error = outcome if state is State.FAILED else None
                self.state = state
                self._ended.set()


class Executor(Protocol):
    @property
    def capacity(self) -> int:
        """How many jobs can run at once."""

    def submit(self, call: Call, owner: str = "") -> Job: ...

    def close(self) -> None: ...
