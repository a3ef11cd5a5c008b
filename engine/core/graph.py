"""The one Graph type: undirected, positive weights, no self-loops, nodes in a canonical order."""

import importlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from engine.core.cache import fingerprint
from engine.core.errors import InputError


class Edges(NamedTuple):
    """Each edge once, as node positions with source < target, sorted by source and then target."""

    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Make one with a `from_` method or a reader; they put the nodes in canonical order, whatever a file's was."""

    adjacency: sparse.csr_array  # symmetric, float64, sorted indices, no stored zeros
    ids: np.ndarray  # text
    labels: np.ndarray | None = None  # text, or None where a node has no label; for scoring and colouring only
    names: np.ndarray | None = None  # what to show in place of the ids, such as titles
    attributes: pd.DataFrame | None = None  # one row a node, in the graph's order
    features: sparse.csr_array | None = None  # float32, one row a node; what `with_features` was given
    feature_columns: tuple[str, ...] = ()  # the `attributes` that the user chose as features
    planted_noise: np.ndarray | None = None  # true for each of `edges` that noise injection added
    title: str = "Graph"
    notes: tuple[str, ...] = ()  # what a user should know about how it was made
    recipe: dict[str, Any] | None = None  # how `sources.from_recipe` rebuilds a built-in graph; plain JSON values
    report: pd.DataFrame | None = None  # what an import read, dropped and merged: what, count, examples
    tracks: pd.DataFrame | None = None  # of vessels: node, window, time, lat, lon; one fix a vessel and window
    encounter_km: float | None = None  # vessels this close in one window of `tracks` met

    @classmethod
    def from_edges(
        cls, ids: Sequence[str] | np.ndarray, source: Any, target: Any, weight: Any, **parts: Any
    ) -> "Graph":
        """From rows whose `source` and `target` are positions in `ids`.

        Repeated pairs add up and self-loops go. If every pair stands in both directions with equal weight it counts
        once; otherwise the directions add up. `labels`, `names` and `attributes` are given in the order of `ids`.
        """
        ids = np.asarray(ids, dtype=object)
        weight = np.asarray(weight, dtype=np.float64)
        if not (np.isfinite(weight) & (weight >= 0)).all():
            raise InputError("Weights must be finite and not negative.")
        order = canonical_order(ids)
        position = np.argsort(order).astype(np.int32)
        directed = _summed(position[source], position[target], weight, len(ids))
        mirrored = directed.T.tocsr()
        both_ways = np.array_equal(directed.indptr, mirrored.indptr) and (directed != mirrored).nnz == 0
        adjacency = directed if both_ways else directed + mirrored
        for name in ("labels", "names"):
            if parts.get(name) is not None:
                parts[name] = np.asarray(parts[name], dtype=object)[order]
        if parts.get("attributes") is not None:
            parts["attributes"] = parts["attributes"].iloc[order].reset_index(drop=True)
        if parts.get("features") is not None:
            parts["features"] = _feature_matrix(parts["features"], len(ids))[order]
        return cls(adjacency, ids[order], **parts)

    @classmethod
    def from_scipy(cls, matrix: Any, labels: Any = None, **parts: Any) -> "Graph":
        """From a square matrix. The ids are "0", "1", ... in row order."""
        matrix = matrix if sparse.issparse(matrix) else np.asarray(matrix)
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise InputError(f"An adjacency matrix must be square, and this one has shape {matrix.shape}.")
        if matrix.dtype.kind not in "biuf":
            raise InputError(f"An adjacency matrix holds real numbers, and this one holds {matrix.dtype}.")
        entries, size = sparse.coo_array(matrix.astype(np.float64)), matrix.shape[0]
        if labels is not None:
            if len(labels) != size:
                raise InputError(f"There are {len(labels):,} labels for {size:,} nodes.")
            labels = [None if pd.isna(label) else str(label) for label in labels]
        ids = [str(row) for row in range(size)]
        return cls.from_edges(ids, entries.row, entries.col, entries.data, labels=labels, **parts)

    @classmethod
    def from_networkx(cls, network: Any, **settings: Any) -> "Graph":
        """Weights, labels and names are found as in a file, and `settings` are those of `read_graph`."""
        return _convert().from_tables("Graph", *_convert().networkx_tables(network), **settings)

    @classmethod
    def from_igraph(cls, network: Any, **settings: Any) -> "Graph":
        """Like `from_networkx`. The ids are the vertices' names, or else their positions."""
        return _convert().from_tables("Graph", *_convert().igraph_tables(network, "name"), **settings)

    @classmethod
    def from_pandas(cls, edges: pd.DataFrame, nodes: pd.DataFrame | None = None, **settings: Any) -> "Graph":
        """From an edge table and a node table, which has the ids in its index or in a column called node."""
        return _convert().from_pandas(edges, nodes, **settings)

    @classmethod
    def from_pyg(cls, data: Any) -> "Graph":
        """From `edge_index`, `edge_weight` or a one-column `edge_attr`, `y` as labels and `x` as attributes."""
        return _convert().from_pyg(data)

    def with_features(self, matrix: Any) -> "Graph":
        """A copy whose nodes have these features: a dense or sparse matrix, with rows in the order of `ids`."""
        return replace(self, features=None if matrix is None else _feature_matrix(matrix, self.n_nodes))

    def with_feature_columns(self, columns: Sequence[str]) -> "Graph":
        """A copy that uses these columns of `attributes` as features. They may hold numbers, categories or text."""
        names = (columns,) if isinstance(columns, str) else tuple(dict.fromkeys(columns))
        known = [] if self.attributes is None else list(self.attributes)
        for name in names:
            if name not in known:
                raise InputError(f"The nodes have no column called {name!r}. They have: {', '.join(known) or 'none'}.")
        return replace(self, feature_columns=names)

    def to_scipy(self) -> sparse.csr_array:
        return self.adjacency.copy()

    def to_networkx(self) -> Any:
        return _convert().to_networkx(self)

    def to_igraph(self) -> Any:
        return _convert().to_igraph(self)

    def to_pandas(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The edges (source, target, weight) and the nodes (node, and any name, label and attributes)."""
        return _convert().to_pandas(self)

    def to_pyg(self) -> Any:
        return _convert().to_pyg(self)

    @property
    def is_built_in(self) -> bool:
        """Whether its `recipe` alone rebuilds it."""
        return self.recipe is not None and self.features is None and not self.feature_columns

    @property
    def n_nodes(self) -> int:
        return len(self.ids)

    @property
    def n_edges(self) -> int:
        return self.adjacency.nnz // 2

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)

    @property
    def strengths(self) -> np.ndarray:
        return self.adjacency.sum(axis=1)

    @property
    def display_names(self) -> np.ndarray:
        return self.ids if self.names is None else self.names

    @cached_property
    def edges(self) -> Edges:
        return edges_of(self.adjacency)

    @cached_property
    def components(self) -> np.ndarray:
        """Each node's connected component, numbered from the largest."""
        return numbered_by_size(csgraph.connected_components(self.adjacency, directed=False)[1])

    @cached_property
    def fingerprint(self) -> str:
        nodes = self.ids, self.labels, self.names, self.attributes, self.features, self.feature_columns
        return fingerprint(self.adjacency, *nodes, self.planted_noise)

    def __repr__(self) -> str:
        return f"Graph({self.title!r}, {self.n_nodes:,} nodes, {self.n_edges:,} edges)"


def as_graph(graph: Any) -> Graph:
    """A Graph, from one or from a networkx or igraph graph, a square matrix, a pandas edge list or PyG data."""
    if isinstance(graph, Graph):
        return graph
    if isinstance(graph, pd.DataFrame):
        return Graph.from_pandas(graph)
    if isinstance(graph, np.ndarray) or sparse.issparse(graph):
        return Graph.from_scipy(graph)
    # Told by the names of its classes, so that no library is imported only to be ruled out.
    classes = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(graph).__mro__}
    if ("networkx", "Graph") in classes:
        return Graph.from_networkx(graph)
    if ("igraph", "Graph") in classes:
        return Graph.from_igraph(graph)
    if ("torch_geometric", "Data") in classes:
        return Graph.from_pyg(graph)
    advice = " To read a file, use engine.read_graph." if isinstance(graph, str | os.PathLike) else ""
    raise InputError(
        "A graph must be an engine.Graph, a networkx or igraph graph, a square SciPy or NumPy matrix, a pandas edge "
        f"list or PyG's Data, not {type(graph).__name__}.{advice}"
    )


def _convert() -> Any:
    """Loaded on first use: it builds on this module, and on the readers."""
    return importlib.import_module("engine.sources.convert")


def _feature_matrix(matrix: Any, n_nodes: int) -> sparse.csr_array:
    try:
        numbers = matrix if sparse.issparse(matrix) else np.asarray(matrix, dtype=np.float32)
    except (TypeError, ValueError):
        raise InputError("Features must be numbers. For categories or text, use with_feature_columns.") from None
    if numbers.ndim == 1:
        numbers = numbers.reshape(-1, 1)
    if numbers.ndim != 2 or numbers.shape[0] != n_nodes or numbers.shape[1] == 0:
        raise InputError(f"Features need a row for each of the {n_nodes:,} nodes, but have shape {numbers.shape}.")
    features = sparse.csr_array(numbers, dtype=np.float32, copy=True)
    features.sum_duplicates()
    features.eliminate_zeros()
    if not np.isfinite(features.data).all():
        raise InputError("Features must be finite numbers, with none missing.")
    return features


def canonical_order(ids: np.ndarray) -> np.ndarray:
    """Ids made of digits first, shortest first, so that 2 precedes 10; then the others by code point."""
    text = pd.Series(ids, dtype="string[pyarrow]")
    lengths = np.where(text.str.isdigit(), text.str.len(), np.inf).astype(float)
    by_text = text.argsort().to_numpy()
    return by_text[np.argsort(lengths[by_text], kind="stable")]


def entry_rows(matrix: sparse.csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=matrix.indices.dtype), np.diff(matrix.indptr))


def edges_of(adjacency: sparse.csr_array) -> Edges:
    rows = entry_rows(adjacency)
    upper = rows < adjacency.indices
    return Edges(rows[upper], adjacency.indices[upper], adjacency.data[upper])


def induced(adjacency: sparse.csr_array, nodes: np.ndarray) -> sparse.csr_array:
    """The adjacency among `nodes`, which are ascending positions."""
    return adjacency if len(nodes) == adjacency.shape[0] else adjacency[nodes][:, nodes]


def numbered_by_size(groups: np.ndarray) -> np.ndarray:
    """The same grouping, numbered from 0 by falling size; among equals, by first member."""
    _, first, inverse, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -sizes)))[inverse]


def _summed(source: np.ndarray, target: np.ndarray, weight: np.ndarray, size: int) -> sparse.csr_array:
    if not (kept := (source != target) & (weight > 0)).all():
        source, target, weight = source[kept], target[kept], weight[kept]
    summed = sparse.csr_array((weight, (source, target)), shape=(size, size))
    if len(weight) - summed.nnz > 1 and (weight != np.rint(weight)).any():
        # A sum of three fractions depends on their order, so fix one that does not depend on the rows'.
        pairs = source.astype(np.int64) * size + target
        ordered = np.sort(pairs)
        if len(thrice := ordered[2:][ordered[2:] == ordered[:-2]]):
            rows = np.flatnonzero(pd.Series(pairs).isin(thrice))
            rows = rows[np.lexsort((weight[rows], pairs[rows]))]
            repeated, starts = np.unique(pairs[rows], return_index=True)
            summed[np.divmod(repeated, size)] = np.add.reduceat(weight[rows], starts)
    return summed
