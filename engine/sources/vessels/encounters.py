"""Which vessels meet: two fixes of one window within a radius, on a sphere."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial import KDTree

EARTH_KM = 6371.0088


def on_sphere(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    """Points in space, in km. Straight distances between them know no date line and no poles."""
    lat, lon = np.radians(lat), np.radians(lon)
    return EARTH_KM * np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def count(tracks: pd.DataFrame, size: int, radius_km: float) -> sparse.coo_array:
    points = on_sphere(tracks["lat"].to_numpy(), tracks["lon"].to_numpy())
    node = tracks["node"].to_numpy()
    cuts = np.r_[0, np.flatnonzero(np.diff(tracks["window"])) + 1, len(tracks)]
    chord = 2 * EARTH_KM * np.sin(radius_km / (2 * EARTH_KM))
    pairs = np.concatenate(
        [
            node[a + KDTree(points[a:b]).query_pairs(chord, output_type="ndarray")]
            for a, b in zip(cuts, cuts[1:], strict=False)
        ]
    )
    return sparse.csr_array((np.ones(len(pairs)), (pairs.min(axis=1), pairs.max(axis=1))), shape=(size, size)).tocoo()
