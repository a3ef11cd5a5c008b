"""What the formats that hold a matrix share."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret.tables import GraphTables
from engine.core.interpret.two_mode import ROWS_AND_COLUMNS


def is_numeric_matrix(value: Any) -> bool:
    return (sparse.issparse(value) or isinstance(value, np.ndarray)) and value.ndim == 2 and value.dtype.kind in "biuf"


def checked(value: Any) -> Any:
    """SciPy trusts a sparse matrix's indices as it loads them, and later crashes on those that are out of range."""
    if hasattr(value, "check_format"):
        limits.MAX_NODES.check(max(value.shape))
        value.check_format(full_check=True)
    return value


def matrix_tables(matrix: Any, first_id: int, triangle: bool = False) -> GraphTables:
    """Rows and columns are numbered from `first_id`. A `triangle` stands for a symmetric matrix."""
    if not is_numeric_matrix(matrix):
        raise InputError(
            f"An adjacency matrix has rows and columns of real numbers, and this one holds {matrix.dtype}."
        )
    height, width = matrix.shape
    limits.MAX_NODES.check(max(height, width))
    limits.MAX_EDGES.check(matrix.nnz if sparse.issparse(matrix) else int(np.count_nonzero(matrix)))
    entries = sparse.coo_array(matrix.astype(np.float64))
    source, target, weights = entries.row + first_id, entries.col + first_id, pd.DataFrame({"weight": entries.data})
    if height != width:
        return GraphTables(source, target, weights, ends=ROWS_AND_COLUMNS, two_mode=True)
    directed = not triangle and bool((source < target).any() and (source > target).any())
    return GraphTables(source, target, weights, pd.DataFrame(index=range(first_id, height + first_id)), directed)


def matrix_graphs(arrays: dict[str, Any], first_id: int) -> dict[str, GraphTables]:
    """A graph for each square matrix, or else for each matrix. Vectors with a value a node become its columns."""
    matrices = {name: array for name, array in arrays.items() if is_numeric_matrix(array) and min(array.shape) > 1}
    square = {name: matrix for name, matrix in matrices.items() if matrix.shape[0] == matrix.shape[1]}
    graphs = {name: matrix_tables(matrix, first_id) for name, matrix in (square or matrices).items()}
    vectors = {
        name: array.ravel()
        for name, array in arrays.items()
        if isinstance(array, np.ndarray) and array.squeeze().ndim == 1 and array.dtype.kind in "biufU"
    }
    for nodes in (graph.nodes for graph in graphs.values() if graph.nodes is not None):
        for name, vector in vectors.items():
            if len(vector) == len(nodes):
                nodes["class" if name in ("labels", "gnd", "y") else name] = vector
    return graphs
