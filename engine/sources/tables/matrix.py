"""Matrices, with names along the top, down the side, both or neither. An empty cell, a dash, NA or 0 is no edge."""

import numpy as np
import pandas as pd
import polars as pl

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret import names, values
from engine.core.interpret.question import quoted
from engine.core.interpret.raw import NodeTable, RawGraph
from engine.core.interpret.report import Report
from engine.core.interpret.two_mode import ROWS_AND_COLUMNS
from engine.core.progress import Progress
from engine.sources.settings import GraphSettings
from engine.sources.tables.table import Table

NO_NAME = "(no name)"


def read_matrix(table: Table, settings: GraphSettings, report: Report, progress: Progress) -> RawGraph:
    """An adjacency matrix if its columns are its rows again, and otherwise an incidence matrix."""
    entries, first_column = _entries(table, report, progress)
    side, top = _names(table, first_column)
    if side is not None:
        entries = entries.filter(pl.col("target") > 0).with_columns(pl.col("target") - 1)
    height, width = len(first_column), len(table.columns) - (side is not None)
    if side is not None and top is not None:
        entries, side = _without_totals(entries, side, "source", report)
        entries, top = _without_totals(entries, top, "target", report)
        height, width = len(side), len(top)
    rows = _first_known(side, top if height == width else None, _numbers(height))
    columns = _first_known(top, rows if height == width else None, _numbers(width))
    two_mode = settings.two_mode not in (None, "no")
    if height == width and not two_mode:
        columns = _matched_by_place(rows, columns, report)
    shared = rows.is_in(columns.implode())
    if (height != width and (side is None or top is None)) or 2 * shared.sum() <= min(height, width):
        two_mode = settings.two_mode != "no"
    if not two_mode and height != width:
        raise InputError(
            f"{table.name} is not a square matrix: it has {height:,} rows and {width:,} columns of values."
        )
    if len(odd := rows.filter(rows.is_duplicated() | ~(shared | two_mode))):
        raise InputError(
            f"In the matrix {table.name}, the row {quoted(odd[0])} has no column of its own with that name."
        )
    edges = entries.with_columns(source=rows.gather(entries["source"]), target=columns.gather(entries["target"]))
    european = table.separator == ";"
    if two_mode:
        report.note("The table was read as an incidence matrix.")
        report.add_names("Dropped: row with no entry", rows.filter(~rows.is_in(edges["source"].implode())))
        report.add_names("Dropped: column with no entry", columns.filter(~columns.is_in(edges["target"].implode())))
        return RawGraph(table.name, edges, european=european, ends=ROWS_AND_COLUMNS, two_mode=True)
    assumed = " Larger values mean closer, unless you say that they are distances." * (settings.distances is None)
    report.note("The table was read as an adjacency matrix." + assumed)
    offset = entries["source"] - entries["target"]
    both_triangles = (offset > 0).any() and (offset < 0).any()
    return RawGraph(table.name, edges, NodeTable(pd.DataFrame(index=rows.to_list())), european, both_triangles)


def _entries(table: Table, report: Report, progress: Progress) -> tuple[pl.DataFrame, pl.Series]:
    """The filled cells, with their row's place as source and their column's as target; and the first column."""
    height, filled, first_cells, entries = 0, 0, [], []
    for rows in table.chunks({f"c{place}": column for place, column in enumerate(table.columns)}, report, progress):
        cells = pl.concat(rows.drop("row").get_columns())
        found = cells.cast(pl.Float64, strict=False).ne_missing(0).arg_true()
        found = found.filter(~cells[found].str.strip_chars().str.to_lowercase().is_in([*values.BLANKS, "0", "0,0"]))
        column, row = np.divmod(found.to_numpy().astype(np.int64), max(rows.height, 1))
        places = {"source": row + height, "target": column}
        entries.append(pl.DataFrame({"row": rows["row"].gather(row), **places, "weight": cells[found]}))
        first_cells.append(rows["c0"])
        height, filled = height + rows.height, filled + len(found)
        limits.MAX_EDGES.check(filled / 2)
    return pl.concat(entries).sort("row", "target"), values.tidy(pl.concat(first_cells))


def _names(table: Table, first_column: pl.Series) -> tuple[pl.Series | None, pl.Series | None]:
    """The names down the side and along the top, where the table has them."""
    one_spare = bool(table.header) and len(table.columns) == len(first_column) + 1
    words = not values.mostly_numbers(first_column.drop_nulls(), True)
    headed_as_ids = table.columns[0] == names.ROW_NAMES or names.is_id(table.columns[0])
    has_side = words or one_spare or (headed_as_ids and len(table.columns) != len(first_column))
    top = values.tidy(pl.Series(table.columns[has_side:])) if table.header else None
    return first_column.fill_null(NO_NAME) if has_side else None, top


def _without_totals(entries: pl.DataFrame, axis: pl.Series, end: str, report: Report) -> tuple[pl.DataFrame, pl.Series]:
    if not names.first([axis[-1] or ""], "total"):
        return entries, axis
    report.add("Dropped: row or column of totals", 1)
    return entries.filter(pl.col(end) < len(axis) - 1), axis[:-1]


def _numbers(count: int) -> pl.Series:
    return pl.int_range(count, eager=True).cast(pl.String)


def _first_known(*choices: pl.Series | None) -> pl.Series:
    return next(choice for choice in choices if choice is not None)


def _matched_by_place(rows: pl.Series, columns: pl.Series, report: Report) -> pl.Series:
    """A square matrix's columns get its rows' names, if theirs are placeholders or the same but for spelling."""
    if columns.is_in(rows.implode()).all():
        return columns
    keys = [(names.key(row), names.key(column)) for row, column in zip(rows, columns, strict=True)]
    alike = pl.Series([column in (row, f"x{row}") for row, column in keys])  # R writes the name 1st as X1st
    numbered = columns.str.replace(r"^[VX]", "").cast(pl.Int64, strict=False)
    if not numbered.has_nulls() and numbered[0] in (0, 1) and (numbered.diff().drop_nulls() == 1).all():
        return rows
    if 2 * alike.sum() > len(rows):
        report.add_names("Columns matched to rows by place, not name", columns.filter(~alike))
        return rows
    return columns
