"""Home areas, derived from where vessels lie still. AIS reports carry no home port."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from engine.sources.settings import UNDER_WAY_KNOTS
from engine.sources.vessels.encounters import chord, on_sphere


def home_areas(tracks: pd.DataFrame, size: int, radius_km: float) -> np.ndarray:
    """A label for each node, or None if it never lies still.

    A vessel's berth is where it most often lies, to a hundredth of a degree. The busiest berth and all within the
    radius make the first area; the busiest of the rest makes the next.
    """
    still = tracks.loc[tracks["speed"] < UNDER_WAY_KNOTS, ["node", "lat", "lon"]].round(2)
    berths = _commonest_first(still).drop_duplicates("node")
    places = _commonest_first(berths[["lat", "lon"]])
    points, area = on_sphere(places), np.full(len(places), None)
    tree = KDTree(points)
    for place, (lat, lon) in enumerate(places.itertuples(index=False)):
        if area[place] is None:
            near = [other for other in tree.query_ball_point(points[place], chord(radius_km)) if area[other] is None]
            area[near] = f"{abs(lat):.2f}°{'NS'[lat < 0]} {abs(lon):.2f}°{'EW'[lon < 0]} (derived)"
    labels = np.full(size, None)
    labels[berths["node"]] = berths.merge(places.assign(area=area), how="left")["area"]
    return labels


def _commonest_first(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.groupby(list(rows)).size().sort_values(ascending=False, kind="stable").index.to_frame(index=False)
