"""Tables that list edges."""

import re
from dataclasses import replace

import polars as pl

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret import names, values
from engine.core.interpret.edge_times import stamps
from engine.core.interpret.ends import choose_ends, named_ends
from engine.core.interpret.question import ask, quoted
from engine.core.interpret.raw import RawGraph
from engine.core.interpret.report import Report
from engine.core.interpret.tables import weight_and_time
from engine.core.interpret.weights import report_columns
from engine.core.progress import Progress
from engine.sources.settings import GraphSettings
from engine.sources.tables.table import Table

_KONECT = re.compile(r"%\s*(?P<structure>sym|asym|bip)\b[ \t]*(?P<weights>\w*)")
_SAYS_DIRECTED = re.compile(r"(?i)#\s*directed\b|%\s*asym\b")  # SNAP and KONECT


def edge_columns(table: Table, settings: GraphSettings) -> dict[str, str]:
    if len(table.columns) < 2:
        raise InputError(
            f"{table.name} has one column, starting {quoted(table.sample.iat[0, 0])}. An edge list needs two nodes in "
            "each row, with a comma, semicolon, tab or space between them."
        )
    if _KONECT.match(table.file.head):  # its columns are fixed: the ends, the weight and a time
        first, second, third = [*table.columns, None][:3]
        settings = replace(
            settings, source=settings.source or first, target=settings.target or second, weight=settings.weight or third
        )
    if {"SUID", "interaction"} <= set(table.columns) and not (settings.source or named_ends(table.sample)):
        raise InputError(
            f"{table.name} is a Cytoscape edge table, which has no columns for the ends. Export the network as GraphML."
        )
    source, target = choose_ends(table.sample, settings, lambda: table.long_sample)
    others = table.sample.drop(columns=[source, target])
    return {"source": source, "target": target} | weight_and_time(others, settings, has_header=bool(table.header))


def read_edge_list(table: Table, settings: GraphSettings, report: Report, progress: Progress) -> RawGraph:
    roles = edge_columns(table, settings)
    rows = table.read(roles, report, limits.MAX_EDGES, progress)
    times = rows.select("row", "time") if "time" in roles else None
    rows = rows.drop("time", strict=False)
    report_columns(roles, table.columns, report)
    if not table.header and settings.header is None and settings.header_row is None and "weight" not in roles:
        _check_lone_pairs(rows, table, settings)
    if not table.header and _is_sizes(rows):
        report.add_rows("Dropped: line with the numbers of nodes and edges", rows[0], [True])
        rows = rows[1:]
    if _is_total(rows):
        report.add_rows("Dropped: row of totals", rows[-1], [True])
        rows = rows[:-1]
    ends = roles["source"], roles["target"]
    raw = RawGraph(table.name, rows, european=table.separator == ";", directed=_says_directed(table), ends=ends)
    konect = _KONECT.match(table.file.head)
    if konect and konect["weights"] == "dynamic" and "weight" in roles:
        report.note("The file adds and removes edges over time. Those that stand at its end are kept.")
        raw = replace(raw, rows=_net_changes(rows, ordered=konect["structure"] != "sym"))
    elif times is not None:
        raw = replace(raw, times=stamps(times.filter(pl.col("row").is_between(*rows["row"][[0, -1]]))["time"]))
    if konect and konect["structure"] == "bip":
        raw = replace(raw, ends=("left", "right"), two_mode=True)
    return raw


def _says_directed(table: Table) -> bool:
    kinds = [table.sample[column] for column in table.columns[:20] if names.key(column) == "type"]  # as Gephi has it
    return bool(_SAYS_DIRECTED.match(table.file.head)) or any((kind == "Directed").any() for kind in kinds)


def _net_changes(rows: pl.DataFrame, ordered: bool) -> pl.DataFrame:
    """One row a pair, from rows that add (+1) and remove (-1) edges."""
    if not ordered:
        rows = rows.with_columns(
            source=pl.min_horizontal("source", "target"), target=pl.max_horizontal("source", "target")
        )
    rows = rows.with_columns(weight=values.numbers(rows["weight"], "point"))
    pairs = rows.group_by("source", "target", maintain_order=True)
    return pairs.agg(pl.last("row"), pl.sum("weight").clip(lower_bound=0)).select(rows.columns)


def _check_lone_pairs(rows: pl.DataFrame, table: Table, settings: GraphSettings) -> None:
    """With only words to go by, a header shows as a lone pair in a graph that has hardly any others."""
    top = rows.row(0)[1:]
    if not all(cell and not values.NUMBER.fullmatch(cell) for cell in top):
        return
    single = pl.concat([rows["source"], rows["target"]]).is_unique().to_numpy()
    lone = single[: rows.height] & single[rows.height :]
    if lone.all() and rows.height > 2 and not settings.source:
        raise ask(f"No node is in two rows of {table.name}, so it may be no edge list.", "source", table.columns)
    if lone[0] and lone[1:].sum() < (rows.height - 1) / 5:
        why = f"The first row, {quoted(top[0])} and {quoted(top[1])}, may be a header or an edge."
        raise ask(why, "header", {True: "It is a header", False: "It is an edge"})


def _is_sizes(rows: pl.DataFrame) -> bool:
    """Whether the first row counts the nodes and the other rows, and could not well be an edge."""
    _, nodes, edges, *weight = rows.row(0)
    if edges != str(rows.height - 1) or not (nodes or "").isdecimal():
        return False
    ends = pl.concat([rows["source"][1:], rows["target"][1:]])
    return ends.n_unique() <= int(nodes) and (weight == [None] or (int(edges) > int(nodes) and edges not in ends))


def _is_total(rows: pl.DataFrame) -> bool:
    ends = {names.key(cell or "") for cell in rows.row(-1)[1:3]}
    if "weight" not in rows.columns or rows.height < 3 or not names.first(ends, "total"):
        return False
    weights = values.small_numbers(rows["weight"]).fill_null(0).to_numpy()
    return "" in ends or abs(weights[:-1].sum() - weights[-1]) <= 1e-6 * weights[-1]
