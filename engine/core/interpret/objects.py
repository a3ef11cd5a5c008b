"""A Graph's fields from networkx's, igraph's and pandas' objects. None of them is changed."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from engine.core.errors import InputError
from engine.core.interpret import names
from engine.core.interpret.edges import graph_fields, number_edges
from engine.core.interpret.ends import choose_ends
from engine.core.interpret.nodes import node_table
from engine.core.interpret.report import Report
from engine.core.interpret.settings import EdgeSettings
from engine.core.interpret.tables import GraphTables, raw_graph, text_sample
from engine.core.interpret.values import texts

LONG_SAMPLE_ROWS = 5_000


def from_networkx(network: Any, settings: EdgeSettings) -> dict[str, Any]:
    links = list(network.edges(data=True))
    edges = pd.DataFrame([data for _, _, data in links], index=range(len(links)))
    nodes = pd.DataFrame([data for _, data in network.nodes(data=True)], index=[str(node) for node in network])
    source, target = ([str(link[end]) for link in links] for end in (0, 1))
    return _fields("Graph", GraphTables(source, target, edges, nodes, network.is_directed()), None, settings)


def from_igraph(network: Any, settings: EdgeSettings) -> dict[str, Any]:
    return _fields("Graph", igraph_tables(network), None, settings)


def igraph_tables(network: Any) -> GraphTables:
    edges, nodes = (
        pd.DataFrame({name: items[name] for name in items.attributes()}, index=range(len(items)))
        for items in (network.es, network.vs)
    )
    source, target = np.array(network.get_edgelist(), dtype=int).reshape(-1, 2).T
    edges = edges.drop(columns="_nx_multiedge_key", errors="ignore")
    return GraphTables(source, target, edges, nodes, network.is_directed()).identified_by("_nx_name", "name")


def from_pandas(edges: pd.DataFrame, nodes: pd.DataFrame | None, settings: EdgeSettings) -> dict[str, Any]:
    if _is_matrix(edges) and not (settings.source or settings.target):
        return _fields("Table", _matrix_tables(edges), nodes, settings)
    edges = edges.rename(columns=str)
    if edges.columns.has_duplicates or len(edges.columns) < 2:
        raise InputError("An edge table needs at least two columns, each with a name of its own.")
    ends = choose_ends(text_sample(edges), settings, lambda: text_sample(edges, LONG_SAMPLE_ROWS))
    tables = GraphTables(edges[ends[0]], edges[ends[1]], edges.drop(columns=list(ends)), ends=ends)
    return _fields("Table", tables, nodes, settings)


def _is_matrix(table: pd.DataFrame) -> bool:
    """Its columns are named as its rows are. Where both are merely numbered, two or three rows may be edges."""
    numbered = isinstance(table.index, pd.RangeIndex) and len(table) <= 3
    return table.index.equals(table.columns) and not numbered


def _matrix_tables(matrix: pd.DataFrame) -> GraphTables:
    cells = matrix.to_numpy()
    source, target = np.nonzero(pd.notna(cells) & (cells != 0))
    weights = pd.DataFrame({"weight": cells[source, target]})
    return GraphTables(matrix.index[source], matrix.index[target], weights, matrix[[]])


def _fields(name: str, tables: GraphTables, nodes: pd.DataFrame | None, settings: EdgeSettings) -> dict[str, Any]:
    report = Report()
    edges = number_edges(raw_graph(name, tables, settings, report), settings, report)
    table = None
    if nodes is not None:
        columns = {str(nodes.index.name or names.ROW_NAMES): texts(nodes.index)}
        columns |= {str(column): texts(cells) for column, cells in nodes.items()}
        rows = pl.int_range(1, len(nodes) + 1, eager=True)
        table = node_table("the node table", columns, rows, edges.ids, settings.id_column, report)
    return graph_fields(edges, table, settings, report) | report.parts()
