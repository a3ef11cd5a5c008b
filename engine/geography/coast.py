"""Land and lakes, from GSHHG's outlines. data/README.md gives the credits."""

import functools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.geography.view import View, northing

DATA = Path(__file__).parent / "data"
CREDIT = "Coast: GSHHG. Places: GeoNames and searoute."
UNITS_IN_A_DEGREE = 2_000
STEPS_ACROSS = 1_600  # outlines are rounded to this many steps across a view
REACH = 3  # views drawn on each side of the one that is shown, more coarsely, for panning
MIN_ISLAND_STEPS, MIN_LAKE_STEPS = 2.5, 25  # smaller ones would be specks


class Outline(NamedTuple):
    """Closed rings, with NaN between them."""

    is_land: bool
    x: np.ndarray
    y: np.ndarray


@functools.cache
def _world() -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    """Every point, and each ring's place among them and its bounds."""
    table = pd.read_parquet(DATA / "coast.parquet").cumsum()
    x = (table["lon"].to_numpy() / UNITS_IN_A_DEGREE).astype(np.float32)
    y = northing(table["lat"].to_numpy() / UNITS_IN_A_DEGREE).astype(np.float32)
    starts = np.flatnonzero(np.diff(table["ring"].to_numpy(), prepend=-1))
    rings = {"start": starts, "size": np.diff(starts, append=len(x)), "level": table["level"].to_numpy()[starts]}
    rings |= {"west": np.minimum.reduceat(x, starts), "east": np.maximum.reduceat(x, starts)}
    rings |= {"south": np.minimum.reduceat(y, starts), "north": np.maximum.reduceat(y, starts)}
    return x, y, pd.DataFrame(rings)


@functools.lru_cache(maxsize=32)
def outlines(view: View) -> tuple[Outline, ...]:
    """In the order in which to fill them: land, the lakes in it, and the islands in those."""
    rings, layers = _world()[2], []
    for level in (1, 2, 3):
        copies = [_rings_near(view, rings[rings["level"] == level], turn) for turn in (-360, 0, 360, 720)]
        layers.append(Outline(level != 2, *np.concatenate(copies, axis=1)))
    return tuple(layers)


def _rings_near(view: View, rings: pd.DataFrame, turn: float) -> np.ndarray:
    """(2, points), of the copy of the world that lies `turn` degrees to the east."""
    centre, reach = view.x - turn, min((REACH + 0.5) * view.width, 360)
    across = np.maximum(rings["west"] - centre, centre - rings["east"])
    along = np.maximum(rings["south"] - view.y, view.y - rings["north"])
    extent = np.maximum(rings["east"] - rings["west"], rings["north"] - rings["south"])
    least = np.where(rings["level"] == 1, MIN_ISLAND_STEPS, MIN_LAKE_STEPS) * _step(view, across, along)
    rings = rings[(np.maximum(across, along) < reach) & (extent > least)]
    sizes = rings["size"].to_numpy()
    ring = np.repeat(np.arange(len(rings)), sizes)
    rows = np.arange(len(ring)) + (rings["start"].to_numpy() - np.cumsum(sizes) + sizes)[ring]
    # What lies beyond the reach is pressed onto its border, where only the corners need to stay.
    x, y = (
        (values[rows] - middle).clip(-reach, reach)
        for values, middle in zip(_world()[:2], (centre, view.y), strict=True)
    )
    step = _step(view, np.abs(x), np.abs(y))
    cells = np.rint(x / step), np.rint(y / step), ring
    kept = np.any([np.diff(cell, prepend=np.nan) != 0 for cell in cells], axis=0)
    kept |= np.diff(ring, append=-1) != 0
    points = np.array([x[kept] + view.x, y[kept] + view.y], dtype=np.float32)
    return np.insert(points, np.flatnonzero(np.diff(ring[kept], append=-1)) + 1, np.nan, axis=1)


def _step(view: View, across: np.ndarray, along: np.ndarray) -> np.ndarray:
    """Fine in and around the view, and coarse beyond."""
    is_near = (across < 0.7 * view.width) & (along < 0.8 * view.height)
    return np.where(is_near, 1, 12) * (min(view.width, 360) / STEPS_ACROSS)
