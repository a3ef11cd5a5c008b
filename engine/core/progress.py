"""How long work reports on itself. A callback cancels the work by raising."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Step:
    fraction: float
    message: str
    partial: Any = None  # what can be shown already, such as the losses so far


Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """The callback of a caller who is not watching."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """A callback for a stage that fills `start` to `end` of the whole."""
    return lambda step: progress(replace(step, fraction=start + (end - start) * step.fraction))
