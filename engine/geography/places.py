"""Ports and towns: what to call a position, and which names to print on a map."""

import functools
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from engine.geography.coast import DATA
from engine.geography.view import View
from engine.sources.vessels.encounters import km_between, on_sphere

CANDIDATES = 40
AT_KM = 8  # nearer than this, a position is at the place
OFF_KM = 60  # and nearer than this, off it
MAX_NAMING_KM = 250  # farther out, a number is the better name for a cluster
MIN_KM = 1.5  # a place's own position is no surer than this
MAX_DETOUR = 1.6  # a place that fits this many times worse than the best may still lend its name
PORT_POPULATION = 50_000  # a port is as well known as a town with this many more people
FAME = 0.17  # a place is known this power of its population farther away
MAX_FAME = 150_000  # or a metropolis would lend its name to every berth around it
MAX_LABELS = 22
_COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


@functools.cache
def _places() -> pd.DataFrame:
    """The best known first."""
    table = pd.read_parquet(DATA / "places.parquet").astype({"lon": float, "lat": float})
    table["fame"] = table["population"].clip(lower=500) + PORT_POPULATION * table["is_port"]
    return table.sort_values("fame", ascending=False, kind="stable", ignore_index=True)


@functools.cache
def _tree() -> KDTree:
    return KDTree(on_sphere(_places()), balanced_tree=False)


def distinct_names(positions: pd.DataFrame) -> list[str]:
    """For a table with lon and lat, such as "Gloucester" or "Off Cape May". The first rows choose first."""
    names: dict[str, None] = {}
    for choices in _choices(positions):
        numbered = (f"{choices[0]} {number}" for number in range(2, len(positions) + 2))
        names[next(name for options in (choices, numbered) for name in options if name not in names)] = None
    return list(names)


def nearest_names(positions: pd.DataFrame) -> list[str]:
    return [choices[0] for choices in _choices(positions)]


def is_near_a_place(positions: pd.DataFrame) -> np.ndarray:
    return _tree().query(on_sphere(positions))[0] < MAX_NAMING_KM


def _choices(positions: pd.DataFrame) -> Iterator[list[str]]:
    """For each position the names that fit it, the best first."""
    if positions.empty:
        return
    near = _places().iloc[_tree().query(on_sphere(positions), CANDIDATES)[1].ravel()]
    here = positions.iloc[np.repeat(np.arange(len(positions)), CANDIDATES)]
    km = km_between(here, near)
    north = here["lat"].to_numpy() - near["lat"].to_numpy()
    east = ((here["lon"].to_numpy() - near["lon"].to_numpy() + 180) % 360 - 180) * np.cos(
        np.radians(here["lat"].to_numpy())
    )
    bearing = np.rint(np.degrees(np.arctan2(east, north)) / 45).astype(int) % 8
    misfit, names = np.maximum(km, MIN_KM) / near["fame"].to_numpy().clip(max=MAX_FAME) ** FAME, near["name"].to_numpy()
    for rows in np.arange(len(km)).reshape(-1, CANDIDATES):
        rows = rows[np.argsort(misfit[rows], kind="stable")]
        rows = rows[misfit[rows] <= MAX_DETOUR * misfit[rows[0]]]
        exact = [f"{float(f'{max(km[row], 1):.2g}'):,.0f} km {_COMPASS[bearing[row]]} of {names[row]}" for row in rows]
        plain = [names[row] if km[row] < AT_KM else f"Off {names[row]}" for row in rows if km[row] < OFF_KM]
        yield plain + exact


def labels_in(view: View, taken: list[tuple[float, float]], spacing: float = 1) -> pd.DataFrame:
    """Name, x and y of the best known places in the view whose names keep clear of each other and of `taken`."""
    places = _places()
    x, y = view.project(places)
    rows, spots = [], list(taken)
    inside = np.flatnonzero(view.holds(x, y, 0.88))
    for row in inside[~places["name"].iloc[inside].duplicated().to_numpy()][: 30 * MAX_LABELS]:
        if all(
            abs(x[row] - a) > 0.13 * spacing * view.width or abs(y[row] - b) > 0.08 * spacing * view.height
            for a, b in spots
        ):
            rows.append(row)
            spots.append((x[row], y[row]))
    rows = rows[:MAX_LABELS]
    return pd.DataFrame({"name": places["name"].to_numpy()[rows], "x": x[rows], "y": y[rows]})
