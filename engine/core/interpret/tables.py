"""A graph as a graph file's reader or another library holds it: ends, and attributes of the edges and the nodes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from engine.core.errors import InputError
from engine.core.interpret.edge_times import choose_time, stamps
from engine.core.interpret.question import quoted
from engine.core.interpret.raw import NodeTable, RawGraph
from engine.core.interpret.report import ROWS_READ, Report
from engine.core.interpret.settings import NO_COLUMN, EdgeSettings
from engine.core.interpret.values import texts
from engine.core.interpret.weights import choose_weight, report_columns

SAMPLE_ROWS = 200


@dataclass(frozen=True)
class GraphTables:
    """Cells may be of any type. `directed`, `ends`, `two_mode` and `times` are as in `RawGraph`."""

    source: Any  # a node's id for each edge
    target: Any
    edges: pd.DataFrame  # their attributes
    nodes: pd.DataFrame | None = None  # indexed by id
    directed: bool = False
    ends: tuple[str, str] = ("source", "target")
    two_mode: bool = False
    notes: tuple[str, ...] = ()
    times: pl.DataFrame | None = None

    def identified_by(self, *columns: str) -> "GraphTables":
        """With the first of these node columns that tells all the nodes apart as their ids."""
        assert self.nodes is not None
        old = texts(self.nodes.index)
        for column in columns:
            if column not in self.nodes:
                continue
            new = texts(self.nodes[column])
            if new.drop_nulls().n_unique() == len(new) == old.n_unique():
                source, target = (texts(end).replace(old, new) for end in (self.source, self.target))
                nodes = self.nodes.drop(columns=column).set_axis(new.to_list())
                return replace(self, source=source, target=target, nodes=nodes)
        return self


def from_records(edges: list[dict[str, Any]], nodes: list[dict[str, Any]], **rest: Any) -> GraphTables:
    """From edges that each have a source and a target, and nodes that each have an id."""
    edge_table, node_table = pd.DataFrame(edges, dtype=object), pd.DataFrame(nodes, dtype=object)
    source, target = (edge_table.pop(end) if end in edge_table else [None] * len(edges) for end in ("source", "target"))
    ids = node_table.pop("id") if "id" in node_table else [None] * len(nodes)
    return GraphTables(source, target, edge_table, node_table.set_axis(pd.Index(ids, dtype=object)), **rest)


def text_sample(table: pd.DataFrame, rows: int = SAMPLE_ROWS) -> pd.DataFrame:
    """The first rows, as a file's sample has them: text, with "" for an empty cell."""
    cells = {column: texts(cells.head(rows)).fill_null("").to_numpy() for column, cells in table.items()}
    return pd.DataFrame(cells, dtype=object)


def weight_and_time(
    others: pd.DataFrame, settings: EdgeSettings, by_name_only: bool = False, has_header: bool = True
) -> dict[str, str]:
    """By role, among the columns that are not the ends."""
    given = choose_time(others, settings) if settings.time else None
    weight = choose_weight(others.drop(columns=[given] if given else []), settings, by_name_only)
    time = choose_time(others.drop(columns=[weight] if weight else []), settings, has_header)
    return {role: column for role, column in (("weight", weight), ("time", time)) if column}


def raw_graph(
    name: str, tables: GraphTables, settings: EdgeSettings, report: Report, by_name_only: bool = False
) -> RawGraph:
    edges = tables.edges.rename(columns=str).dropna(axis="columns", how="all")
    spread = np.unique(np.linspace(0, len(edges) - 1, min(len(edges), SAMPLE_ROWS)).astype(int))
    first_filled = [cells.notna().to_numpy().argmax() for _, cells in edges.items()]
    sample = edges.iloc[np.union1d(spread, first_filled).astype(int)]
    roles = weight_and_time(text_sample(sample, len(sample)), settings, by_name_only)
    weight, times = roles.get("weight"), None if settings.time == NO_COLUMN else tables.times
    if "time" in roles and (times is None or settings.time):
        times = stamps(texts(edges[roles["time"]]))
    rows = pl.DataFrame({"source": texts(tables.source), "target": texts(tables.target)}).with_row_index("row", 1)
    report.add(ROWS_READ, rows.height)
    report_columns(roles, list(edges), report)
    for note in tables.notes:
        report.note(note)
    if weight:
        cells = edges[weight].infer_objects()
        numeric = cells.dtype.kind in "biuf"
        rows = rows.with_columns(weight=pl.Series(cells.to_numpy(float, na_value=np.nan)) if numeric else texts(cells))
    nodes = None if tables.nodes is None else _as_text(name, tables.nodes)
    return RawGraph(
        name, rows, nodes, directed=tables.directed, ends=tables.ends, two_mode=tables.two_mode, times=times
    )


def _as_text(name: str, nodes: pd.DataFrame) -> NodeTable:
    ids = pd.Index(texts(nodes.index).to_list(), dtype=object)
    if ids.hasnans:
        raise InputError(f"In {name}, each node needs an id of its own, and one has none.")
    if ids.has_duplicates:
        raise InputError(f"In {name}, each node needs an id of its own, and {quoted(ids[ids.duplicated()][0])} is not.")
    cells = {str(column): texts(cells).to_numpy() for column, cells in nodes.items()}
    return NodeTable(pd.DataFrame(cells, ids, dtype=object))
