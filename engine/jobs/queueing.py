"""One bounded queue in which owners take turns."""

import itertools
from dataclasses import dataclass
from typing import Any

from engine.core.errors import InputError
from engine.core.progress import Step
from engine.jobs.job import Call, Job, State

MAX_WAITING = 400
MAX_WAITING_EACH = 12


@dataclass(eq=False)
class Execution:
    """One performance of a call, and the jobs that wait for it: more than one if it is shared."""

    call: Call
    jobs: list[Job]
    key: str | None = None

    @property
    def is_wanted(self) -> bool:
        return not all(job.wait(0) for job in self.jobs)

    def report(self, state: State, step: Step) -> None:
        for job in self.jobs:
            job.report(state, step)

    def end(self, state: State, outcome: Any) -> None:
        for job in self.jobs:
            job.end(state, outcome)


class FairQueue:
    """Not for several threads at once. It has `spare` places beyond its limits."""

    def __init__(self, spare: int = 0) -> None:
        self._spare = spare
        self._lines: dict[str, list[Execution]] = {}  # in the order of their next turns

    def add(self, execution: Execution, owner: str) -> None:
        self._drop_unwanted()
        own, everyones = len(self._lines.get(owner, ())), len(self.in_order())
        if own >= MAX_WAITING_EACH + self._spare or everyones >= MAX_WAITING + self._spare:
            execution.end(State.FAILED, InputError("Too many jobs are waiting. Try again when some have finished."))
        else:
            self._lines.setdefault(owner, []).append(execution)
            self._announce()

    def take(self) -> Execution | None:
        self._drop_unwanted()
        if not self._lines:
            return None
        owner = next(iter(self._lines))
        execution, *rest = self._lines.pop(owner)
        if rest:
            self._lines[owner] = rest
        self._announce()
        return execution

    def in_order(self) -> list[Execution]:
        return [execution for turn in itertools.zip_longest(*self._lines.values()) for execution in turn if execution]

    def _drop_unwanted(self) -> None:
        lines = {owner: [execution for execution in line if execution.is_wanted] for owner, line in self._lines.items()}
        self._lines = {owner: line for owner, line in lines.items() if line}

    def _announce(self) -> None:
        for position, execution in enumerate(self.in_order(), 1):
            execution.report(State.WAITING, Step(0.0, f"Number {position} in the queue"))
