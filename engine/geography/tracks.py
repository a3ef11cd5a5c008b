"""Tracks as lines."""

import numpy as np
import pandas as pd

from engine.geography.view import View
from engine.sources.vessels.encounters import km_between

MAX_GAP_STEPS = 8  # a silence of more than this many usual steps breaks a track
MAX_KM_AN_HOUR = 120  # and so does a leap that no vessel could make
CELLS_ACROSS = 450  # of a view; a fix in the same cell as the one before is not drawn


def legs(fixes: pd.DataFrame) -> pd.DataFrame:
    """The fixes by node and time, with a `leg` number that changes wherever the line must be broken."""
    fixes = fixes.iloc[np.argsort(fixes["node"].to_numpy(), kind="stable")]
    hours = np.diff(fixes["time"].to_numpy()) / np.timedelta64(1, "h")
    is_one_vessel = np.diff(fixes["node"].to_numpy()) == 0
    usual = np.median(hours[is_one_vessel]) if is_one_vessel.any() else 0
    is_possible = km_between(fixes.iloc[1:], fixes.iloc[:-1]) <= MAX_KM_AN_HOUR * hours + 1
    is_joined = is_one_vessel & (hours <= MAX_GAP_STEPS * usual) & is_possible
    return fixes.assign(leg=np.r_[0, np.cumsum(~is_joined)][: len(fixes)])


def drawn(tracks: pd.DataFrame, view: View, most: int, first: np.ndarray) -> tuple[pd.DataFrame, bool]:
    """Node, leg, x and y of about `most` points of `legs` near the view; and whether any vessel had to be left out.

    The nodes `first` come first. Thinning all tracks alike would draw lines that no vessel sailed.
    """
    x, y = view.project(tracks)
    node, leg, near = tracks["node"].to_numpy(), tracks["leg"].to_numpy(), view.holds(x, y, 2)
    starts = (np.diff(leg, prepend=-1) != 0) | (np.abs(np.diff(x, prepend=0)) > 180) | np.diff(near, prepend=False)
    moved = [np.diff(np.floor(axis * CELLS_ACROSS / view.width), prepend=np.nan) != 0 for axis in (x, y)]
    rows = np.flatnonzero(near & (starts | moved[0] | moved[1]))
    leg = np.cumsum(starts)
    rows = rows[np.bincount(leg[rows], minlength=1)[leg[rows]] > 1]
    sizes = np.bincount(node[rows], minlength=first.max(initial=0) + 1)
    order = pd.unique(
        np.r_[np.random.default_rng(0).permutation(first), np.random.default_rng(0).permutation(len(sizes))]
    )
    fits = np.zeros(len(sizes), dtype=bool)
    fits[order[np.cumsum(sizes[order]) - sizes[order] < most]] = True
    kept = rows[fits[node[rows]]][: 4 * most]
    return pd.DataFrame({"node": node[kept], "leg": leg[kept], "x": x[kept], "y": y[kept]}), len(kept) < len(rows)


def broken(points: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of `drawn` points as one line, with NaN after each leg."""
    gaps = np.flatnonzero(np.diff(points["leg"].to_numpy())) + 1
    x, y = (np.insert(points[axis].to_numpy(np.float32), gaps, np.nan) for axis in "xy")
    return x, y
