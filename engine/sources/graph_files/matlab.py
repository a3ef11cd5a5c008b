"""MATLAB's .mat up to version 7.2, read by SciPy. Matrices inside a struct count, as SuiteSparse's Problem.A."""

import io
from typing import Any

from scipy.io import loadmat

from engine.core.interpret.tables import GraphTables
from engine.sources.graph_files.format import Format
from engine.sources.graph_files.matrices import checked, matrix_graphs


def read(content: bytes) -> dict[str, GraphTables]:
    return matrix_graphs(arrays(content), 1)


def arrays(content: bytes) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in loadmat(io.BytesIO(content), simplify_cells=True, spmatrix=False).items():
        fields = value.items() if isinstance(value, dict) else ()
        found |= {name: value} | {f"{name}.{field}": inner for field, inner in fields}
    return {name: checked(value) for name, value in found.items()}


FORMAT = Format("MATLAB", read, r"MATLAB 5\.0 MAT-file", binary=True, arrays=arrays)
