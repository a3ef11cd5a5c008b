"""The vessel graph."""

from pathlib import Path

import pandas as pd

from engine.graph import Graph
from engine.sources.vessels import encounters


def build_vessel_graph(path: str | Path, radius_km: float = 1.11, window_minutes: float = 10) -> Graph:
    rows = pd.read_csv(path).rename(columns={"LAT": "lat", "LON": "lon"})
    rows["time"] = pd.to_datetime(rows["BaseDateTime"])
    rows["window"] = (rows["time"] - pd.Timestamp(0)) // pd.Timedelta(minutes=window_minutes)
    rows["node"], ids = pd.factorize(rows["MMSI"].astype(str))
    rows = rows.sort_values(["time", "lat", "lon"]).drop_duplicates(["node", "window"])
    met = encounters.count(rows, len(ids), radius_km)
    return Graph.from_edges(list(ids), met.row, met.col, met.data, title=Path(path).name)
