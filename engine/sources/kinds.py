"""Telling graphs, vessel positions and ratings apart."""

import re

from engine.core.errors import InputError
from engine.core.interpret import names
from engine.sources.files import File, Paths, files_in
from engine.sources.graph_files.formats import format_of
from engine.sources.settings import TableSettings
from engine.sources.tables.edge_list import names_its_ends
from engine.sources.tables.table import Table

RATINGS_FILE = re.compile(r"(?i)(u(\W*\d+\W*)?\.data|ratings\b.*\.(dat|csv))")
MOVIES_FILE = re.compile(r"(?i)(u(\W*\d+\W*)?\.item|movies\b.*\.(dat|csv))")
ADVICE = {
    "vessels": "vessel positions. Make a graph of them with build_vessel_graph or `shoal build`.",
    "movielens": "MovieLens data. Make a graph of it with build_movielens_graph or `shoal build`.",
}


def kind_of(files: list[File], settings: TableSettings) -> str:
    """One of `settings.KINDS`."""
    if len(files) > 2 and any(RATINGS_FILE.match(file.name) for file in files):
        return "movielens"
    tables = [_table(file, settings, len(files) == 1) for file in files[:3]]
    if any(table and names_its_ends(table) for table in tables):
        return "graph"
    found = {kind_of_file(file, table) for file, table in zip(files, tables, strict=False)}
    return next(kind for kind in ("movielens", "vessels", "graph") if kind in found)


def _table(file: File, settings: TableSettings, alone: bool) -> Table | None:
    try:
        return None if is_nmea(file) or format_of(file) else Table(file, settings)
    except InputError:
        if alone:
            raise
        return None  # perhaps a cover sheet; the builder refuses it if it matters


def kind_of_file(file: File, table: Table | None) -> str:
    if is_nmea(file):
        return "vessels"
    if table is None or (names_its_ends(table) and not names.first(table.columns, "vessel")):
        return "graph"
    if has_positions(table):
        return "vessels"
    named = RATINGS_FILE.match(file.name) or MOVIES_FILE.match(file.name)
    headed = all(names.first(table.columns, role) for role in ("user", "movie", "time"))
    return "movielens" if headed or (named and not names_its_ends(table) and len(table.columns) > 2) else "graph"


def is_nmea(file: File) -> bool:
    return bool(re.search(r"![A-Z]{2}VD[MO],\d,\d,", file.head[:20_000]))


def has_positions(table: Table) -> bool:
    lat, lon, time = (names.first(table.columns, role) for role in ("lat", "lon", "time"))
    matrix = table.sample.iloc[:, 0].isin(table.columns).all()
    return bool(lat and lon and (time or len(lat) > 1)) and not names_its_ends(table) and not matrix


def only_file(path: Paths, settings: TableSettings) -> File:
    first, *others = files_in(path, settings.encoding)
    if others:
        raise InputError(
            f"The labels must be one table, and there are {1 + len(others)}: {first.name}, {others[0].name}."
        )
    return first
