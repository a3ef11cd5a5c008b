"""Nearest-neighbour graphs, from rows of measurements."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from engine.core import limits, options
from engine.core.adjacency import canonical_order
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.interpret import names, values
from engine.core.interpret.nodes import describe_nodes, spells_out
from engine.core.interpret.question import quoted
from engine.core.interpret.raw import NodeTable
from engine.core.interpret.report import ROWS_READ, Report
from engine.core.progress import Progress, Step, silent
from engine.core.public import takes_settings
from engine.sources.files.listing import only_file
from engine.sources.graph_files.formats import format_of, read_with
from engine.sources.settings import KnnSettings
from engine.sources.tables.node_table import read_node_table
from engine.sources.tables.table import Table

MIN_WEIGHT = 1e-6  # so that an outlier keeps its edges
CELLS_AT_ONCE = 2 * 10**8  # pairs of rows compared between two reports of progress
_CLASS_NAMES = ("target", "variety", "outcome", "diagnosis")  # what tables of measurements call their label


@takes_settings(KnnSettings)
def build_knn_graph(
    table: Any,
    neighbours: int = KnnSettings.neighbours,
    *,
    columns: Sequence[str] | None = None,
    labels: Any = None,
    progress: Progress = silent,
    **settings: "Unpack[options.Knn]",
) -> Graph:
    """Link each row of a table to the rows that are nearest to it.

    Two rows are linked if either is among the other's nearest. At distance d their weight is exp(-d² / (sᵢ sⱼ)), where
    s is a row's distance to the farthest of its nearest, so that dense and sparse regions get like weights.

    Parameters
    ----------
    table : path, pandas DataFrame or array
        One row a node. A missing number counts as its column's mean.
    neighbours : int, default 15
        Each row is linked to this many nearest others.
    columns : list of str, optional
        The columns to measure distance by. By default, all that hold numbers, except ids and labels.
    labels : path or sequence, optional
        A node table, or a label for each row.
    progress : callable, optional
        Called with each step of the work.

    Returns
    -------
    Graph
        With the table's columns as its `attributes`. The ids are those of an id column, or else 0, 1, ...

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> graph = engine.build_knn_graph(load_iris(as_frame=True).frame, neighbours=10)
    >>> graph.n_nodes, len(graph.attributes.columns), sorted(set(graph.labels))
    (150, 4, ['0', '1', '2'])
    """
    chosen, report = KnnSettings.of(neighbours=neighbours, **settings), Report()
    title, frame = _frame(table, chosen, report)
    limits.MAX_MEASURED_ROWS.check(len(frame))
    limits.MAX_EDGES.check(len(frame) * chosen.neighbours, "Lower neighbours.")
    if len(frame) < 2:
        raise InputError(f"{title} needs at least two rows to link.")
    from_file = isinstance(labels, str | os.PathLike)
    if labels is not None and not from_file:
        if len(labels) != len(frame):
            raise InputError(f"There are {len(labels):,} labels for {len(frame):,} rows.")
        frame, chosen = frame.assign(label=np.asarray(labels)), replace(chosen, label_column="label")
    frame = _by_id(frame, chosen)
    ids = frame.index.to_numpy()
    tables = (
        [read_node_table(only_file(labels, None, "labels"), values.texts(ids), chosen, report)] if from_file else []
    )
    parts = _described(frame, tables, chosen, report)
    points = _points(parts, columns, chosen, report)
    links = _links(points, chosen, progress).tocoo()
    return Graph.from_edges(ids, links.row, links.col, links.data, title=title, **parts, **report.parts())


def _frame(table: Any, settings: KnnSettings, report: Report) -> tuple[str, pd.DataFrame]:
    """Its title, and its columns: as numbers if it has them so, and otherwise as text."""
    title = "Table"
    if isinstance(table, str | os.PathLike) or (isinstance(table, list | tuple) and _are_paths(table)):
        file = only_file(table, settings.encoding, "measurements")
        title, format = file.name, format_of(file)
        if format is None:
            cells, _ = Table(file, settings).read_all(report, limits.MAX_MEASURED_ROWS)
            frame = pd.DataFrame({name: _parsed(name, text, settings) for name, text in cells.items()})
            return title, _without_idle_rows(frame, report)
        arrays = read_with(format.arrays, file, format) if format.arrays else {}
        if len(arrays) != 1:
            raise InputError(f"{title} is a {format.name} file that does not hold just one table of numbers.")
        (table,) = arrays.values()
    if not isinstance(table, pd.DataFrame):
        if np.ndim(table) != 2:
            raise InputError("The measurements must be a file, a DataFrame or an array with rows and columns.")
        limits.MAX_COLUMNS.check(np.shape(table)[1])
        table = pd.DataFrame(table.toarray() if sparse.issparse(table) else table).add_prefix("x")
    frame = table.rename(columns=str)
    if frame.columns.has_duplicates:
        raise InputError(f"Two columns are called {quoted(frame.columns[frame.columns.duplicated()][0])}.")
    report.add(ROWS_READ, len(frame))
    return title, frame.reset_index(names=names.ROW_NAMES) if frame.index.nlevels == 1 else frame.reset_index(drop=True)


def _without_idle_rows(frame: pd.DataFrame, report: Report) -> pd.DataFrame:
    """A row of units or a footnote has no numbers, and a last row of totals is no node."""
    numbers = frame.select_dtypes("number")
    idle = numbers.isna().all(axis="columns") & (len(numbers.columns) > 0)
    last_words = frame.drop(columns=list(numbers)).iloc[-1].dropna()
    idle.iloc[-1] |= names.first(last_words, "total") is not None
    report.add("Dropped: row of totals, or with no numbers", idle.sum())
    return frame[~idle]


def _are_paths(items: Sequence[Any]) -> bool:
    return all(isinstance(item, str | os.PathLike) for item in items)


def _parsed(name: str, text: pl.Series, settings: KnnSettings) -> np.ndarray:
    sample = text.drop_nulls().head(200).to_list()
    is_id = name in (names.ROW_NAMES, settings.id_column) or names.is_id(name) or names.first([name], "node")
    if is_id or not values.mostly_numbers(sample):
        return text.to_numpy()
    return values.numbers(text, settings.decimal).to_numpy()


def _by_id(frame: pd.DataFrame, settings: KnnSettings) -> pd.DataFrame:
    """Indexed by id, in the graph's order, so that ties between distances do not depend on the rows' order."""
    if settings.id_column:
        candidates = [column for column in [names.chosen(frame, "id_column", settings.id_column)] if column]
    else:
        words = [column for column in frame.columns[:2] if frame[column].dtype.kind not in "biuf"]
        candidates = [
            *names.matching(frame, "node"),
            *filter(names.is_id, frame),
            *words[::-1],
            *frame.filter([names.ROW_NAMES]),
        ]
    column = next(
        (name for name in candidates if values.texts(frame[name]).drop_nulls().n_unique() == len(frame)), None
    )
    if column is None and settings.id_column and candidates:
        raise InputError(f"The column {quoted(candidates[0])} does not give each row an id of its own.")
    ids = values.texts(frame[column] if column else np.arange(len(frame))).to_numpy()
    frame = frame.drop(columns=[column, names.ROW_NAMES], errors="ignore").set_axis(pd.Index(ids, dtype=object))
    return frame.iloc[canonical_order(ids)]


def _described(frame: pd.DataFrame, tables: list[NodeTable], settings: KnnSettings, report: Report) -> dict[str, Any]:
    """Only the columns that could be a name or a label need to pass through text."""
    if not (settings.label_column or tables or names.first(frame, "label")):
        words = [column for column in frame if frame[column].dtype.kind not in "biuf" and frame[column].nunique() > 1]
        classes = [column for column in frame if names.key(column) in _CLASS_NAMES] or words[-1:] * (len(words) == 1)
        if classes and frame[classes[0]].nunique() <= max(2, min(50, len(frame) // 3)):
            settings = replace(settings, label_column=classes[0])
    named = {names.key(given) for given in (settings.label_column, settings.name_column) if given}
    roles = {*names.matching(frame, "label", "name"), *(column for column in frame if names.key(column) in named)}
    wordy = [column for column in frame if column in roles or frame[column].dtype.kind not in "biuf"]
    cells = pd.DataFrame(
        {column: values.texts(frame[column]).to_numpy() for column in wordy}, frame.index, dtype=object
    )
    parts = describe_nodes([*tables, NodeTable(cells, "id")], frame.index.to_numpy(), settings, report)
    numbers = frame.drop(columns=wordy).astype(float).replace([np.inf, -np.inf], np.nan).reset_index(drop=True)
    others = parts.get("attributes", numbers[[]]).drop(columns=list(numbers), errors="ignore")
    return parts | {"attributes": pd.concat([numbers, others], axis="columns")}


def _points(parts: dict[str, Any], columns: Sequence[str] | None, settings: KnnSettings, report: Report) -> np.ndarray:
    numbers = parts["attributes"].select_dtypes("number")
    if columns:
        numbers = numbers[[names.chosen(numbers, "columns", name) for name in columns]]
    else:
        left_out = [name for name in numbers if names.is_id(name) or names.key(name) in ("index", "unnamed0")]
        if "labels" in parts:
            classes = numbers.columns[numbers.nunique() == len(set(parts["labels"]) - {None})]
            left_out += [name for name in classes if spells_out(numbers[name], parts["labels"])]
        numbers = numbers.drop(columns=left_out)
    numbers = numbers.loc[:, numbers.max() > numbers.min()]
    if numbers.columns.empty:
        raise InputError("The table has no column of numbers that vary, so there is nothing to measure distance by.")
    report.add_names("Columns not used for distance", [name for name in parts["attributes"] if name not in numbers])
    report.add("Missing numbers, taken as their column's mean", numbers.isna().to_numpy().sum())
    shown = ", ".join(map(quoted, numbers.columns[:5])) + (", ..." if len(numbers.columns) > 5 else "")
    scale = "standardised " if settings.standardise else ""
    report.note(f"Each row is linked to its nearest by {len(numbers.columns):,} {scale}columns: {shown}.")
    numbers = numbers.fillna(numbers.mean())
    return ((numbers - numbers.mean()) / numbers.std() if settings.standardise else numbers).to_numpy()


def _links(points: np.ndarray, settings: KnnSettings, progress: Progress) -> sparse.csr_array:
    from sklearn.neighbors import NearestNeighbors

    size = len(points)
    count = min(settings.neighbours, size - 1)
    search = NearestNeighbors(n_neighbors=count + 1, metric=settings.metric).fit(points)
    found = []
    for start in range(0, size, batch := max(CELLS_AT_ONCE // size, 1)):
        progress(Step(start / size, "Finding each row's nearest"))
        found.append(search.kneighbors(points[start : start + batch]))
    distance, target = (np.concatenate(part) for part in zip(*found, strict=True))
    # Each row finds itself, unless it has more copies than neighbours. Then its last is the one too many.
    spare = target == np.arange(size)[:, None]
    spare[~spare.any(axis=1), -1] = True
    distance, target = (found[~spare].reshape(size, count) for found in (distance, target))
    reach = np.maximum(distance[:, -1], distance.max() * 1e-9 or 1)
    weight = np.maximum(np.exp(-(distance**2) / (reach[:, None] * reach[target])), MIN_WEIGHT)
    nearest = sparse.csr_array(
        (weight.ravel(), (np.repeat(np.arange(size), count), target.ravel())), shape=(size, size)
    )
    return nearest.maximum(nearest.T)
