"""The vessel graph, from files of position reports."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
import polars as pl

from engine.core import options
from engine.core.adjacency import canonical_order
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.interpret import names, times
from engine.core.interpret.nodes import describe_nodes
from engine.core.interpret.question import quoted
from engine.core.interpret.report import Report
from engine.core.progress import Progress, Step, portion, silent
from engine.core.public import takes_settings
from engine.core.timed import span_text, time_text
from engine.sources.files.file import File
from engine.sources.files.listing import Paths, files_in, only_file
from engine.sources.graph_files.formats import format_of
from engine.sources.settings import VesselSettings
from engine.sources.tables.node_table import read_node_table
from engine.sources.tables.table import Table
from engine.sources.vessels import nmea, particulars
from engine.sources.vessels.fixes import Fleet
from engine.sources.vessels.homes import home_areas
from engine.sources.vessels.link import link, with_speeds

GARBLED_SHARE = 0.01  # a long log has a few broken rows, and loses little without them


@takes_settings(VesselSettings)
def build_vessel_graph(
    path: Paths,
    radius_km: float = VesselSettings.radius_km,
    window_minutes: float = VesselSettings.window_minutes,
    *,
    labels: Paths | None = None,
    progress: Progress = silent,
    **settings: "Unpack[options.Vessels]",
) -> Graph:
    """Link vessels by how often they met.

    Parameters
    ----------
    path : path or list of paths
        Position reports: tables, JSON lines, GeoJSON, GeoParquet or NMEA logs, or a zip or folder of them.
    radius_km : float, default 1.11
        Two vessels this close have met.
    window_minutes : float, default 10
        A pair can meet once in each window on the clock.
    labels : path, optional
        A node table with the vessels' labels, names or attributes.
    progress : callable, optional
        Called with each step of the work.

    Returns
    -------
    Graph
        Vessels, with their encounters as weights, their `tracks`, and a `report` of the rows that were dropped. The
        `attributes` are vessel_type, flag, length and usual_speed, as far as the reports tell.

    Examples
    --------
    >>> import pandas as pd
    >>> reports = {"MMSI": [1, 2], "time": ["2024-01-31 10:00", "2024-01-31 10:01"], "lat": [50, 50.001], "lon": 1}
    >>> pd.DataFrame(reports).to_csv("ais.csv", index=False)
    >>> engine.build_vessel_graph("ais.csv", radius_km=0.5).n_edges
    1
    """
    chosen, report = VesselSettings.of(radius_km=radius_km, window_minutes=window_minutes, **settings), Report()
    tables, label_file = positions_and_labels(files_in(path, chosen.encoding), chosen)
    if labels is not None:
        label_file = only_file(labels, None, "labels")
    if chosen.home_areas and (label_file or chosen.label_column):
        raise InputError("Labels can come from a file, a column or derived home areas, but from only one of them.")
    reading = replace(chosen, label_column=None, name_column=None) if label_file else chosen
    fleet = Fleet(reading, report)
    tracks = _within_speeds(fleet.read(tables, portion(progress, 0, 0.75)), chosen, report)
    if tracks.empty:
        reasons = report.parts()["report"].itertuples(index=False)
        dropped = [f"{what} ({count:,}) {examples}" for what, count, examples in reasons if what.startswith("Dropped")]
        raise InputError(f"No position report is left. {'. '.join(dropped)}")
    progress(Step(0.75, "Ordering the vessels"))
    tracks, numbers, ids = _in_canonical_order(tracks, np.array(list(fleet.numbers), dtype=object))
    parts = _described(fleet, numbers, ids, label_file, chosen, report)
    if chosen.home_areas:
        parts["labels"] = home_areas(tracks, len(ids), chosen.home_km)
        report.note("Labels are home areas derived from where each vessel lies still, not registered home ports.")
    title = tables[0].name + (f" and {len(tables) - 1} more" if len(tables) > 1 else "")
    if chosen.start or chosen.end:
        title += f", {_period(chosen)}"
    return link(tracks, ids, chosen, report, portion(progress, 0.8, 1), title=title, **parts)


def positions_and_labels(files: list[File], settings: VesselSettings) -> tuple[list[Table], File | None]:
    """Among tables of positions, one that names a vessel but has no position or time is the label file."""
    for file in files:
        if format := format_of(file):
            raise InputError(f"{file.name} is a {format.name} file. Vessel positions must be a table or an NMEA log.")
    tables = [Table(nmea.as_table(file) if nmea.is_nmea(file) else file, settings, GARBLED_SHARE) for file in files]
    others = [
        table
        for table in tables
        if names.first(table.columns, "node") and not names.matching(table.columns, "lat", "lon", "time")
    ]
    if len(others) == 1 < len(tables):
        return [table for table in tables if table is not others[0]], others[0].file
    return tables, None


def _period(settings: VesselSettings) -> str:
    start, end = (
        text and pd.Timestamp(times.moment(name, text), unit="us")
        for name, text in (("start", settings.start), ("end", settings.end))
    )
    if start and end:
        return span_text(start, end)
    return f"from {time_text(start)}" if start else f"until {time_text(end)}"


def _within_speeds(fixes: pl.DataFrame, settings: VesselSettings, report: Report) -> pd.DataFrame:
    columns = {"node": "vessel", "window": "window", "time": "time", "lat": "lat", "lon": "lon", "speed": "speed"}
    arrays = {name: fixes.drop_in_place(column).to_numpy() for name, column in columns.items()}
    tracks = pd.DataFrame(arrays | {"time": arrays["time"].view("datetime64[us]")}, copy=False)
    report.add("Speeds worked out from positions", tracks["speed"].isna().sum())
    tracks = with_speeds(tracks)
    if settings.min_knots is None and settings.max_knots is None:
        return tracks
    kept = tracks["speed"].between(
        np.float32(settings.min_knots or 0), np.float32(np.inf if settings.max_knots is None else settings.max_knots)
    )
    report.add("Dropped: outside the speed range", (~kept).sum())
    return tracks[kept].reset_index(drop=True)


def _in_canonical_order(tracks: pd.DataFrame, ids: np.ndarray) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The tracks by window and node; and each node's number in the fleet, and its id. A vessel with no fix is no node.

    The fleet's own numbers differ from run to run, and whatever samples the tracks would differ with them.
    """
    numbers = np.flatnonzero(np.bincount(tracks["node"]))
    numbers = numbers[canonical_order(ids[numbers])]
    node = np.zeros(len(ids), dtype=np.int32)
    node[numbers] = np.arange(len(numbers))
    tracks["node"] = node[tracks["node"]]
    order = np.argsort(tracks["window"].to_numpy() * len(numbers) + tracks["node"].to_numpy())
    for column in tracks:  # one at a time, so that they are never all held twice
        tracks[column] = tracks[column].to_numpy()[order]
    return tracks, numbers, ids[numbers]


def _described(
    fleet: Fleet, numbers: np.ndarray, ids: np.ndarray, file: File | None, settings: VesselSettings, report: Report
) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    if fleet.names:
        parts["names"] = [fleet.names.get(number, id) for number, id in zip(numbers, ids, strict=True)]
    if fleet.labels:
        rarest_first = sorted(fleet.labels, key=lambda seen: (fleet.labels[seen], seen))
        commonest = dict(rarest_first)  # a vessel's later labels replace its earlier ones
        parts |= {"labels": [commonest.get(number) for number in numbers], "label_name": settings.label_column}
        report.note(f"Each label is the vessel's commonest value in the column {quoted(settings.label_column)}.")
    if file:
        table = read_node_table(file, pl.Series(ids.tolist()), settings, report)
        report.add("Vessels only in the label file", len(table.cells.index.difference(ids)))
        parts |= describe_nodes([table], ids, settings, report)
    return particulars.added(parts, particulars.stated(fleet, numbers, ids))
