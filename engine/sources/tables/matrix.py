"""Adjacency matrices, with names along the top, down the side, both or neither."""

import numpy as np
import pandas as pd
import polars as pl

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret import values
from engine.core.interpret.question import ask, quoted
from engine.core.interpret.report import Report
from engine.core.progress import Progress
from engine.sources.edges import RawGraph
from engine.sources.settings import GraphSettings
from engine.sources.tables.edge_list import names_its_ends
from engine.sources.tables.table import Table

WIDEST_EDGE_LIST = 12  # of those that hold only numbers and do not name their ends


def is_matrix(table: Table, settings: GraphSettings) -> bool:
    if settings.matrix is not None or settings.source or settings.target:
        return bool(settings.matrix)
    cells = table.sample.to_numpy()
    height, width = cells.shape
    if width < 3 or (names_its_ends(table) and not values.mostly_numbers(cells[:, 1], True)):
        return False
    if table.header and 2 * len({*cells[:, 0]} & {*table.columns[1:]}) > height:
        return True
    if names_its_ends(table) or not all(values.mostly_numbers(row[1:], True) for row in cells[:20]):
        return False
    if not values.mostly_numbers(cells[:, 0], True):
        cells = cells[:, 1:]
    if width > WIDEST_EDGE_LIST or cells.shape != (height, height):
        return width > WIDEST_EDGE_LIST
    # Three edges of three numbers are a square too.
    hollow = all(cell.strip("0.e+") == "" for cell in cells.diagonal())
    if height == 3 and not hollow and (cells == cells.T).all():
        raise ask("This may be a matrix or three edges.", "matrix", {True: "A matrix", False: "An edge list"})
    return hollow or height > 4 or (height == 4 and (cells == cells.T).all())


def read_matrix(table: Table, settings: GraphSettings, report: Report, progress: Progress) -> RawGraph:
    """An empty cell, a dash, NA or 0 is no edge."""
    width, height, filled, sides, entries = len(table.columns), 0, 0, [], []
    for rows in table.chunks({f"c{place}": column for place, column in enumerate(table.columns)}, report, progress):
        cells = pl.concat(rows.drop("row").get_columns())
        found = (~cells.str.strip_chars().str.to_lowercase().is_in([*values.BLANKS, "0", "0.0"])).arg_true()
        column, row = np.divmod(found.to_numpy(), max(rows.height, 1))
        place = {"source": row + height, "target": column}
        entries.append(pl.DataFrame({"row": rows["row"].gather(row), **place, "weight": cells[found]}))
        sides.append(rows["c0"])
        height += rows.height
        limits.MAX_EDGES.check((filled := filled + len(found)) / 2)
    side, edges = values.tidy(pl.concat(sides)), pl.concat(entries)
    named_rows = width == len(side) + 1 and (bool(table.header) or not values.mostly_numbers(side.drop_nulls()))
    if width != len(side) + named_rows or not (named_rows or values.mostly_numbers(side.drop_nulls(), True)):
        raise InputError(
            f"{table.name} is not a square matrix: it has {len(side):,} rows and {width:,} columns, names included."
        )
    top = values.tidy(pl.Series(table.columns[named_rows:])) if table.header else None
    if not named_rows:
        side = pl.Series(range(width)).cast(pl.String) if top is None else top
    if top is not None and (top.str.to_lowercase() == side.str.to_lowercase()).all():
        top = side
    if top is None or 2 * (top == side).sum() > len(side) >= 2 * (~top.is_in(side.implode())).sum() > 0:
        if top is not None:  # the same order, with a few names spelt another way
            report.add(
                "Columns matched to rows by place, not name", len(odd := top.filter(top != side)), map(quoted, odd)
            )
        top = side
    if len(odd := side.filter(side.is_duplicated() | ~side.is_in(top.implode()).fill_null(False))):
        raise InputError(
            f"In the matrix {table.name}, the row {quoted(odd[0])} has no column of its own with that name."
        )
    edges = edges.filter(pl.col("target") >= int(named_rows)).sort("row", "target")
    edges = edges.with_columns(
        source=side.gather(edges["source"]), target=top.gather(edges["target"] - int(named_rows))
    )
    assumed = " Larger values mean closer, unless you say that they are distances." * (settings.distances is None)
    report.note("The table was read as an adjacency matrix." + assumed)
    return RawGraph(table.name, edges, pd.DataFrame(index=side.to_list()), european=table.separator == ";")
