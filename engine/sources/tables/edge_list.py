"""Tables that list edges."""

import re
from dataclasses import replace

import polars as pl

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret import names, values
from engine.core.interpret.question import ask, quoted
from engine.core.interpret.report import Report
from engine.core.progress import Progress
from engine.sources.edges import RawGraph, choose_ends, choose_weight, report_columns
from engine.sources.settings import GraphSettings
from engine.sources.tables.table import Table

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")


def edge_columns(table: Table, settings: GraphSettings) -> dict[str, str]:
    if len(table.columns) < 2:
        raise InputError(
            f"{table.name} has one column, starting {quoted(table.sample.iat[0, 0])}. An edge list needs two nodes in "
            "each row, with a comma, semicolon, tab or space between them."
        )
    if _KONECT.match(table.file.head) and len(table.columns) > 2:  # its fourth column is a time
        settings = replace(settings, weight=settings.weight or table.columns[2])
    source, target = choose_ends(table.sample, settings)
    weight = choose_weight(table.sample.drop(columns=[source, target]), settings)
    return {"source": source, "target": target} | ({"weight": weight} if weight else {})


def names_its_ends(table: Table) -> bool:
    return bool(names.first(table.columns, "source") and names.first(table.columns, "target"))


def read_edge_list(table: Table, settings: GraphSettings, report: Report, progress: Progress) -> RawGraph:
    roles = edge_columns(table, settings)
    rows = table.read(roles, report, limits.MAX_EDGES, progress)
    report_columns(roles, table.columns, report)
    if not table.header and settings.header is None and "weight" not in roles:
        _check_first_row(rows)
    if _is_total(rows):
        report.add_rows("Dropped: row of totals", rows[-1], [True])
        rows = rows[:-1]
    if (konect := _KONECT.match(table.file.head)) and konect[1] == "bip":
        report.note("The file numbers its two kinds of node apart, so their ids start with 'left' and 'right'.")
        rows = rows.with_columns(source="left " + pl.col("source"), target="right " + pl.col("target"))
    return RawGraph(table.name, rows, european=table.separator == ";")


def _check_first_row(rows: pl.DataFrame) -> None:
    """With only words to go by, a header shows as a lone pair in a graph that has hardly any others."""
    top = rows.row(0)[1:]
    if all(cell and not values.NUMBER.fullmatch(cell) for cell in top):
        single = pl.concat([rows["source"], rows["target"]]).is_unique().to_numpy()
        once = single[: rows.height] & single[rows.height :]
        if once[0] and once[1:].sum() < (rows.height - 1) / 5:
            why = f"The first row, {quoted(top[0])} and {quoted(top[1])}, may be a header or an edge."
            raise ask(why, "header", {True: "It is a header", False: "It is an edge"})


def _is_total(rows: pl.DataFrame) -> bool:
    ends = {names.key(cell or "") for cell in rows.row(-1)[1:3]}
    if "weight" not in rows.columns or rows.height < 3 or not ends & {"total", "sum", "grandtotal"}:
        return False
    weights = values.degrees(rows["weight"]).fill_null(0).to_numpy()
    return "" in ends or abs(weights[:-1].sum() - weights[-1]) <= 1e-6 * weights[-1]
