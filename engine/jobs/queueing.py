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
class Run:
    """A call, and the jobs that wait for it: more than one if it is shared."""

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
    """Not for several threads at once."""

    def __init__(self) -> None:
        self._lines: dict[str, list[Run]] = {}  # in the order of their next turns

    def add(self, run: Run, owner: str) -> None:
        self._drop_unwanted()
        if len(self._lines.get(owner, ())) >= MAX_WAITING_EACH or len(self.in_order()) >= MAX_WAITING:
            run.end(State.FAILED, InputError("Too many jobs are waiting. Try again when some have finished."))
        else:
            self._lines.setdefault(owner, []).append(run)
            self._announce()

    def take(self) -> Run | None:
        self._drop_unwanted()
        if not self._lines:
            return None
        owner = next(iter(self._lines))
        run, *rest = self._lines.pop(owner)
        if rest:
            self._lines[owner] = rest
        self._announce()
        return run

    def in_order(self) -> list[Run]:
        return [run for turn in itertools.zip_longest(*self._lines.values()) for run in turn if run]

    def _drop_unwanted(self) -> None:
        lines = {owner: [run for run in line if run.is_wanted] for owner, line in self._lines.items()}
        self._lines = {owner: line for owner, line in lines.items() if line}

    def _announce(self) -> None:
        for position, run in enumerate(self.in_order(), 1):
            run.report(State.WAITING, Step(0.0, f"Number {position} in the queue"))
