"""Telling graphs, measurements, vessel positions and ratings apart."""

import re

from engine.core.errors import InputError
from engine.core.interpret import names, values
from engine.core.interpret.ends import named_ends
from engine.sources.files.file import File
from engine.sources.graph_files.formats import format_of
from engine.sources.settings import TableSettings
from engine.sources.tables import shapes
from engine.sources.tables.table import Table
from engine.sources.vessels.columns import has_positions
from engine.sources.vessels.nmea import is_nmea

RATINGS_FILE = re.compile(r"(?i)(u(\W*\d+\W*)?\.data|ratings\b.*\.(dat|csv))")
MOVIES_FILE = re.compile(r"(?i)(u(\W*\d+\W*)?\.item|movies\b.*\.(dat|csv))")
MAX_FILES_LOOKED_AT = 4
ADVICE = {
    "measurements": "measurements. Link each row to its nearest with build_knn_graph, or set source and target.",
    "vessels": "vessel positions. Make a graph of them with build_vessel_graph or `shoal build`.",
    "movielens": "MovieLens data. Make a graph of it with build_movielens_graph or `shoal build`, or set two_mode.",
}


def kind_of(files: list[File], settings: TableSettings) -> str:
    """One of `settings.KINDS`."""
    if len(files) > 2 and any(RATINGS_FILE.match(file.name) for file in files):
        return "movielens"
    found, sure_of_graph = set(), False
    for file in files[:MAX_FILES_LOOKED_AT]:
        try:
            if format_of(file):
                return "graph"
            table = None if is_nmea(file) else Table(file, settings)
            kind = "vessels" if table is None else kind_of_table(table)
        except InputError:
            if len(files) == 1:
                raise
            continue  # perhaps a cover sheet; the builder refuses it if it matters
        found.add(kind)
        sure_of_graph |= kind == "graph" and table is not None and named_ends(table.sample) is not None
    if sure_of_graph:
        return "graph"
    return next((kind for kind in ("movielens", "vessels", "graph", "measurements") if kind in found), "graph")


def kind_of_table(table: Table) -> str:
    ends = named_ends(table.sample)
    if is_nmea(table.file) or (_may_hold_positions(table, ends) and has_positions(table)):
        return "vessels"
    if _holds_ratings(table, ends):
        return "movielens"
    return "measurements" if shapes.is_measurements(table) else "graph"


def _may_hold_positions(table: Table, ends: tuple[str, str] | None) -> bool:
    """AIS tables have a source and a destination too. They still hold positions if they name the vessel."""
    vessel = names.first(table.columns, "vessel")
    return bool(table.header) and (ends is None or (vessel not in (None, *ends) and names.key(vessel or "") != "id"))


def _holds_ratings(table: Table, ends: tuple[str, str] | None) -> bool:
    user, movie, time = (names.first(table.columns, role) for role in ("user", "movie", "time"))
    if user and movie and time:
        return values.mostly_numbers(table.sample[user]) and values.mostly_numbers(table.sample[movie])
    if MOVIES_FILE.match(table.name):
        return ends is None and len(table.columns) > 2
    return bool(RATINGS_FILE.match(table.name)) and not table.header and len(table.columns) == 4
