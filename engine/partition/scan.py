"""Leiden's partitions at many resolutions, on one or more views of a graph's weights."""

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from scipy import sparse

from engine.core.cache import stage
from engine.core.progress import Progress, Step, silent
from engine.numerics.threads import thread_count
from engine.partition.evidence import Fit, Judge
from engine.partition.levels import effective_count
from engine.partition.mending import has_gaps_to_measure, usual_gap

# For graphs up to this size: octaves of resolution between two runs on a view, and Leiden's iterations.
EFFORT = {200_000: (0.5, 2), 1_000_000: (1.0, 2), 6_000_000: (1.0, 1), np.inf: (2.0, 1)}
NODE_COST = 8  # in entries
MAX_OCTAVES = 24  # either way from a resolution of 1
SPENT = 0.4  # going finer ends where the evidence has fallen to this share of its best
MIN_MEAN_SIZE = 3  # or where clusters are smaller than this
MAX_AHEAD, MAX_AHEAD_ON_A_GPU = 4, 2  # runs of one walk at once; a GPU takes them in turn, so a needless one costs time


class Scan(NamedTuple):
    partitions: np.ndarray  # (runs, nodes), from coarse to fine
    fits: pd.DataFrame  # one row a run: its view, its resolution, its `usual_gap`, and its `Fit` on that view

    @property
    def reach(self) -> int:
        """How many clusters the finest partition has."""
        return int(self.partitions[-1].max()) + 1


class _Run(NamedTuple):
    view: int
    resolution: float
    groups: np.ndarray
    fit: Fit
    gap: float


@dataclass
class _Walk:
    """Away from a resolution of 1, on one view."""

    view: int
    direction: int
    begun: int = 0
    runs: list[_Run] = field(default_factory=list)  # those that count, in order
    early: dict[int, _Run] = field(default_factory=dict)  # by step: those that ended before an earlier one
    has_ended: bool = False

    @property
    def ahead(self) -> int:
        return self.begun - len(self.runs)

    def take(self, step: int, run: _Run, n_components: int, reach: int) -> None:
        self.early[step] = run
        while not self.has_ended and (next_run := self.early.pop(len(self.runs), None)):
            self.runs.append(next_run)
            if self.direction > 0:
                best = max(earlier.fit.evidence for earlier in self.runs)
                is_far_enough = _is_fine_enough(next_run.groups, next_run.fit, best, reach)
            else:
                is_far_enough = next_run.groups.max() < n_components
            self.has_ended = is_far_enough or abs(np.log2(next_run.resolution)) >= MAX_OCTAVES


@stage
def scan(
    views: tuple[sparse.csr_array, ...],
    n_components: int,
    seed: int,
    device: torch.device | None,
    reach: int = 0,
    *,
    progress: Progress = silent,
) -> Scan:
    """From one cluster a component to well past the best evidence, and at least to `reach` clusters.

    Each view is walked away from a resolution of 1 in both directions. Spare threads run a walk's next steps ahead of
    need. It ends by its own results alone and drops the rest, so the scan does not depend on the number of threads.
    """
    size = views[0].nnz + NODE_COST * views[0].shape[0]
    stride, iterations = next(effort for largest, effort in EFFORT.items() if size <= largest)
    judges, has_gaps = [Judge(view, device) for view in views], has_gaps_to_measure(views[0])
    most_ahead = MAX_AHEAD if device is None else MAX_AHEAD_ON_A_GPU

    # Given its judge, since a closure would keep the GPU's graphs for as long as an error's traceback lasts.
    def run(judge: Judge, view: int, direction: int, step: int) -> _Run:
        number = step if direction > 0 else -1 - step
        resolution = 2.0 ** (stride * (number + view / len(views)))
        key = np.random.SeedSequence([seed, view, abs(number), direction > 0])
        groups = judge.leiden.partition(resolution, key, iterations)
        gap = usual_gap(views[view], groups) if has_gaps else 1.0
        return _Run(view, resolution, groups, judge.fit(groups), gap)

    walks = [_Walk(view, direction) for direction in (1, -1) for view in range(len(views))]
    running: dict[Future[_Run], tuple[_Walk, int]] = {}
    with ThreadPoolExecutor(threads := thread_count()) as pool:
        while going := [walk for walk in walks if not walk.has_ended]:
            walk = min(going, key=lambda walk: (walk.ahead, walk.begun))
            if len(running) < threads and walk.ahead < most_ahead:
                running[pool.submit(run, judges[walk.view], walk.view, walk.direction, walk.begun)] = walk, walk.begun
                walk.begun += 1
                continue
            for ended in wait(running, 0.2, FIRST_COMPLETED).done:
                walk, step = running.pop(ended)
                walk.take(step, ended.result(), n_components, reach)
            done = sum(len(walk.runs) for walk in walks)
            progress(Step(done / (done + 8), "Scanning resolutions"))
    runs = sorted((run for walk in walks for run in walk.runs), key=lambda run: run.resolution)
    fits = [{"view": run.view, "resolution": run.resolution, "gap": run.gap, **run.fit._asdict()} for run in runs]
    return Scan(np.stack([run.groups for run in runs]), pd.DataFrame(fits))


def _is_fine_enough(groups: np.ndarray, fit: Fit, best: float, reach: int) -> bool:
    count = effective_count(groups)
    if count >= len(groups) / MIN_MEAN_SIZE and groups.max() + 1 >= reach:
        return True
    is_spent = fit.evidence < (SPENT * best if best > 0 else best)
    return is_spent and count >= reach
