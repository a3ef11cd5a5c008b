"""Leiden's partitions at many resolutions, on one or more views of a graph's weights."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.cache import stage
from engine.core.progress import Progress, Step, silent
from engine.numerics.threads import thread_count
from engine.partition.evidence import Fit, Judge
from engine.partition.levels import effective_count
from engine.partition.mending import usual_gap

# For graphs up to this size: octaves of resolution between two runs on a view, and Leiden's iterations.
EFFORT = {200_000: (0.5, 2), 1_000_000: (1.0, 2), 6_000_000: (1.0, 1), np.inf: (2.0, 1)}
NODE_COST = 8  # in entries
MAX_OCTAVES = 24  # either way from a resolution of 1
SPENT = 0.4  # going finer ends where the evidence has fallen to this share of its best
MIN_MEAN_SIZE = 3  # or where clusters are smaller than this


class Scan(NamedTuple):
    partitions: np.ndarray  # (runs, nodes), from coarse to fine
    fits: pd.DataFrame  # one row a run: its view, its resolution, its `usual_gap`, and its `Fit` on that view


class _Run(NamedTuple):
    view: int
    resolution: float
    groups: np.ndarray
    fit: Fit
    gap: float


@stage
def scan(
    views: tuple[sparse.csr_array, ...], n_components: int, seed: int, reach: int = 0, *, progress: Progress = silent
) -> Scan:
    """From one cluster a component to well past the best evidence, and at least to `reach` clusters.

    Each view is walked away from a resolution of 1 in both directions. A walk ends by its own results alone, so the
    scan does not depend on the number of threads.
    """
    size = views[0].nnz + NODE_COST * views[0].shape[0]
    step, iterations = next(effort for largest, effort in EFFORT.items() if size <= largest)
    judges, runs, cancelled = [Judge(view) for view in views], [], threading.Event()

    def walk(view: int, direction: int) -> None:
        best = -np.inf
        for number in itertools.count(0 if direction > 0 else -1, direction):
            octave = step * (number + view / len(views))
            key = np.random.SeedSequence([seed, view, abs(number), direction > 0])
            groups = judges[view].leiden.partition(2.0**octave, key, iterations)
            fit = judges[view].fit(groups)
            runs.append(_Run(view, 2.0**octave, groups, fit, usual_gap(views[view], groups)))
            best = max(best, fit.evidence)
            done = _is_fine_enough(groups, fit, best, reach) if direction > 0 else groups.max() < n_components
            if done or abs(octave) >= MAX_OCTAVES or cancelled.is_set():
                return

    with ThreadPoolExecutor(thread_count()) as pool:
        walks = [pool.submit(walk, view, direction) for direction in (1, -1) for view in range(len(views))]
        try:
            while wait(walks, timeout=0.2).not_done:
                progress(Step(len(runs) / (len(runs) + 8), "Scanning resolutions"))
        finally:
            cancelled.set()
        for ended in walks:
            ended.result()
    runs.sort(key=lambda run: run.resolution)
    fits = [{"view": run.view, "resolution": run.resolution, "gap": run.gap, **run.fit._asdict()} for run in runs]
    return Scan(np.stack([run.groups for run in runs]), pd.DataFrame(fits))


def _is_fine_enough(groups: np.ndarray, fit: Fit, best: float, reach: int) -> bool:
    count = effective_count(groups)
    if count >= len(groups) / MIN_MEAN_SIZE and groups.max() + 1 >= reach:
        return True
    is_spent = fit.evidence < (SPENT * best if best > 0 else best)
    return is_spent and count >= reach
