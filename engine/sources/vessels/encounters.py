"""Which vessels meet: two fixes of one window within a radius, on a sphere."""

import itertools
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree

from engine.core import limits
from engine.core.graph import Graph
from engine.core.progress import Progress, Step, silent
from engine.sources.settings import UNDER_WAY_KNOTS

EARTH_KM = 6371.0088
BATCH_FIXES = 4_000  # windows with fewer are searched together
SUM_EVERY = 8_000_000  # encounters
_SMALLER = "Use a smaller radius or area, or only vessels under way."


def on_sphere(fixes: pd.DataFrame) -> np.ndarray:
    """Points in space, in km. Straight distances between them know no date line and no poles."""
    lat, lon = np.radians(fixes["lat"].to_numpy()), np.radians(fixes["lon"].to_numpy())
    across = EARTH_KM * np.cos(lat)
    return np.column_stack([across * np.cos(lon), across * np.sin(lon), EARTH_KM * np.sin(lat)])


def chord(km: float) -> float:
    """The straight distance between two points that are `km` apart over the surface."""
    return 2 * EARTH_KM * np.sin(min(km / (2 * EARTH_KM), np.pi / 2))


def km_between(first: pd.DataFrame, second: pd.DataFrame) -> np.ndarray:
    straight = np.linalg.norm(on_sphere(first) - on_sphere(second), axis=1)
    return 2 * EARTH_KM * np.arcsin(np.minimum(straight / (2 * EARTH_KM), 1))


def pairs_in(fixes: pd.DataFrame, radius_km: float) -> np.ndarray:
    """The encounters among fixes that are sorted by window, as pairs of row positions."""
    points, window, reach = on_sphere(fixes), fixes["window"].to_numpy(), chord(radius_km)
    # Each window gets an Earth of its own along the x axis, so that one tree serves many.
    points[1:, 0] += 3 * EARTH_KM * np.cumsum(window[1:] != window[:-1])
    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    most = limits.MAX_WINDOW_ENCOUNTERS.count
    if len(points) ** 2 / 2 > most:  # a sample tells whether the pairs are few enough to list
        probes = points[:: len(points) // 100 + 1]
        neighbours = tree.query_ball_point(probes, reach, return_length=True).mean() - 1
        limits.MAX_WINDOW_ENCOUNTERS.check(neighbours * len(points) / 2, _SMALLER)
    return tree.query_pairs(reach, output_type="ndarray")


def count(
    tracks: pd.DataFrame, size: int, radius_km: float, progress: Progress = silent
) -> tuple[sparse.coo_array, int]:
    """How often each pair of nodes met, and how many of all the encounters were between two vessels lying still."""
    starts = np.r_[0, np.flatnonzero(np.diff(tracks["window"].to_numpy())) + 1]
    bounds = np.r_[starts[np.unique(starts // BATCH_FIXES, return_index=True)[1]], len(tracks)]
    nodes, still = tracks["node"].to_numpy(), tracks["speed"].to_numpy() < UNDER_WAY_KNOTS

    def search(span: tuple[int, int]) -> tuple[np.ndarray, int]:
        rows = slice(*span)
        first, second = pairs_in(tracks.iloc[rows], radius_km).T
        one, other = nodes[rows][first], nodes[rows][second]
        keys = np.minimum(one, other).astype(np.int64) * size + np.maximum(one, other)
        return keys, int(np.count_nonzero(still[rows][first] & still[rows][second]))

    total, pending, met, resting = sparse.csr_array((size, size), dtype=np.int32), [], 0, 0
    spans, threads = list(itertools.pairwise(bounds)), min(os.cpu_count() or 1, 4)
    with ThreadPoolExecutor(threads) as pool:  # SciPy's tree lets go of the interpreter
        for start in range(0, len(spans), threads):
            progress(Step(start / len(spans), "Finding encounters"))
            for keys, both_still in pool.map(search, spans[start : start + threads]):
                pending.append(keys)
                met, resting = met + len(keys), resting + both_still
            limits.MAX_ENCOUNTERS.check(met, _SMALLER)
            if sum(map(len, pending)) > SUM_EVERY or start + threads >= len(spans):
                total, pending = total + _tallied(pending, size), []
                limits.MAX_EDGES.check(total.nnz, _SMALLER)
    return total.tocoo(), resting


def _tallied(keys: list[np.ndarray], size: int) -> sparse.csr_array:
    pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
    ends = tuple(end.astype(np.int32) for end in np.divmod(pairs, size))
    return sparse.csr_array((counts.astype(np.int32), ends), shape=(size, size))


def meetings(graph: Graph, first: int, second: int) -> pd.DataFrame:
    """When and where two nodes of a vessel graph met: the first one's time and place, and how far apart they were."""
    assert graph.tracks is not None
    one, other = (graph.tracks[graph.tracks["node"] == node].set_index("window") for node in (first, second))
    one, other = one.align(other, join="inner", axis="index")
    both = one[["time", "lat", "lon"]].assign(km_apart=km_between(one, other))
    return both[both["km_apart"] <= graph.encounter_km].reset_index(drop=True)
