"""A handle on one piece of submitted work."""

import enum
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from engine.progress import Step


class State(enum.Enum):
    WAITING = enum.auto()
    RUNNING = enum.auto()
    DONE = enum.auto()
    FAILED = enum.auto()
    CANCELLED = enum.auto()


@dataclass(frozen=True)
class Call:
    """An importable function and its arguments. If it has a `progress` parameter, the worker supplies that."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


@dataclass(eq=False)
class Job:
    state: State = State.WAITING
    step: Step = field(default_factory=lambda: Step(0.0, "Starting"))
    result: Any = None
    error: Exception | None = None  # its message is written for the user
    cancelled_at: float | None = None
    _ended: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        self.cancelled_at = self.cancelled_at or time.monotonic()
        if self.state is State.WAITING:
            self.end(State.CANCELLED)

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job has ended, after waiting at most `seconds` for it."""
        return self._ended.wait(seconds)

    def end(self, state: State, outcome: Any = None) -> None:
        if state is State.DONE:
            self.result = outcome
        elif state is State.FAILED:
            self.error = outcome
        self.state = state
        self._ended.set()
