"""Node features from a file: a matrix with a row a node, or a table with a column of ids."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from engine.core.errors import InputError
from engine.core.graph import Graph, feature_matrix
from engine.core.interpret import names, nodes, values
from engine.core.interpret.question import quoted
from engine.core.interpret.raw import NodeTable
from engine.core.interpret.report import Report
from engine.sources.files.file import File
from engine.sources.files.listing import only_file
from engine.sources.graph_files.formats import format_of, read_with
from engine.sources.graph_files.matrices import is_numeric_matrix
from engine.sources.settings import LabelledSettings
from engine.sources.tables.node_table import node_columns, open_node_table

_FEATURE_NAMES = ("attr", "attributes", "features", "feature", "feat", "fea", "x")


def add_features(
    graph: Graph, source: Any, table: NodeTable | None, settings: LabelledSettings, report: Report
) -> Graph:
    """`source` is a file or a matrix. Rows without ids follow the node `table`'s, or if there is none the graph's."""
    if isinstance(source, str | os.PathLike):
        source = only_file(source, None, "features")
    if not isinstance(source, File):
        return _with_rows(graph, source, "The features", table, report)
    if format := format_of(source):
        if format.arrays is None:
            raise InputError(f"{source.name} is a {format.name} file. Features are a table, .npz, .npy, .mtx or .mat.")
        return _with_rows(
            graph, _matrix_among(read_with(format.arrays, source, format), source.name), source.name, table, report
        )
    columns, rows = node_columns(open_node_table(source, replace(settings, labels_header_row=None)))
    ids = pl.Series(graph.ids.tolist(), dtype=pl.String)
    if id_column := _id_column(columns, ids):
        found = nodes.node_table(source.name, columns, rows, ids, id_column, Report())
        return _with_table(graph, found.cells, source.name, report)
    columns.pop(names.ROW_NAMES, None)
    numbers = [values.small_numbers(cells) for cells in columns.values()]
    if any(cells.has_nulls() for cells in numbers):
        raise InputError(
            f"{source.name} has no column of the graph's ids, such as {quoted(graph.ids[0])}, and is not all numbers."
        )
    return _with_rows(graph, np.column_stack(numbers), source.name, table, report)


def add_feature_columns(graph: Graph, columns: Sequence[str] | None) -> Graph:
    """Use these node columns as features too. One that spells out the labels gets a note, as it makes scores void."""
    if not columns:
        return graph
    graph = graph.with_feature_columns([*graph.feature_columns, *([columns] if isinstance(columns, str) else columns)])
    assert graph.attributes is not None
    notes = [
        f"The feature {quoted(column)} spells out the labels, so scores against them will flatter."
        for column in graph.feature_columns
        if graph.labels is not None and nodes.spells_out(graph.attributes[column], graph.labels)
    ]
    return replace(graph, notes=(*graph.notes, *notes))


def _matrix_among(arrays: dict[str, Any], name: str) -> Any:
    if len(arrays) == 1:
        return next(iter(arrays.values()))
    matrices = {key: array for key, array in arrays.items() if is_numeric_matrix(array)}
    chosen = [key for key in matrices if names.key(key.removesuffix("_matrix")) in _FEATURE_NAMES] or list(matrices)
    if len(chosen) != 1:
        raise InputError(f"{name} holds {len(chosen)} matrices. Save the features alone, or under the name features.")
    return matrices[chosen[0]]


def _id_column(columns: dict[str, pl.Series], ids: pl.Series) -> str | None:
    """A column of noughts and ones holds the ids 0 and 1 too, so most of its cells must be ids, each only once."""
    distinct = {column: cells for column, cells in columns.items() if cells.n_unique() > 0.9 * len(cells)}
    column = nodes.best_id_column(distinct, ids) if distinct else None
    if column is None:
        return None
    matches = nodes.matched_ids(columns[column], ids, column).is_in(ids.implode()).sum()
    return column if 2 * matches >= min(len(ids), len(columns[column])) else None


def _with_rows(graph: Graph, matrix: Any, name: str, table: NodeTable | None, report: Report) -> Graph:
    order = pd.Index(graph.ids) if table is None else table.cells.index
    whose = "the graph's order" if table is None else "the node table's order"
    height = np.shape(matrix)[0] if np.ndim(matrix) else 0
    if height != len(order):
        raise InputError(f"{name}: there are {height:,} rows of features for {len(order):,} nodes, in {whose}.")
    rows = feature_matrix(matrix, height)
    report.note(f"{name}: the rows are features, in {whose}.")
    return _placed(graph, rows, order, report)


def _with_table(graph: Graph, cells: pd.DataFrame, name: str, report: Report) -> Graph:
    """Columns that are numbers throughout make the matrix. The others join the attributes, chosen as features."""
    typed = pd.DataFrame({column: nodes.typed(text) for column, text in cells.items()}, cells.index)
    aligned = typed.reindex(graph.ids)
    if graph.labels is not None:
        few_values = aligned.columns[aligned.nunique() == len(set(graph.labels) - {None})]
        leaks = [column for column in few_values if nodes.spells_out(aligned[column], graph.labels)]
        report.add_names("Dropped: feature that spells out the labels", leaks)
        typed = typed.drop(columns=leaks)
    if typed.columns.empty:
        raise InputError(f"{name} has no column of features beside its ids and labels.")
    complete = typed.select_dtypes("number").dropna(axis="columns")
    report.note(f"{name}: {len(typed.columns):,} columns are features, matched to the nodes by id.")
    if others := [column for column in typed if column not in complete]:
        before = pd.DataFrame(index=range(graph.n_nodes)) if graph.attributes is None else graph.attributes
        graph = replace(graph, attributes=before.assign(**{column: aligned[column].to_numpy() for column in others}))
        graph = graph.with_feature_columns(others)
    if complete.columns.empty:
        return graph
    return _placed(graph, feature_matrix(complete.to_numpy(), len(complete)), complete.index, report)


def _placed(graph: Graph, matrix: sparse.csr_array, order: pd.Index, report: Report) -> Graph:
    """`order` has the id of each row. A node that has none gets noughts."""
    row = order.get_indexer(graph.ids)
    report.add_names("Nodes with no features", graph.ids[row < 0])
    padded = sparse.vstack([matrix, sparse.csr_array((1, matrix.shape[1]), dtype=matrix.dtype)], format="csr")
    return graph.with_features(padded[row])
