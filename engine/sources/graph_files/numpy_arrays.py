"""SciPy's sparse .npz, and NumPy's .npy and .npz. Arrays of objects, which are pickles, are not read."""

import io
import zipfile
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core import limits
from engine.core.interpret.tables import GraphTables
from engine.sources.graph_files.format import Format
from engine.sources.graph_files.matrices import checked, matrix_graphs

_CSR_PARTS = ("data", "indices", "indptr", "shape")


def read(content: bytes) -> dict[str, GraphTables]:
    found = arrays(content)
    graphs = matrix_graphs(found, 0)
    for name, graph in graphs.items():
        array = found[name]
        if graph.two_mode and isinstance(array, np.ndarray) and array.dtype.kind in "iu" and 2 in array.shape:
            source, target = array.T if array.shape[1] == 2 else array  # pairs of nodes, as PyG's edge_index
            graphs[name] = GraphTables(source, target, pd.DataFrame(index=range(len(source))))
    return graphs


def arrays(content: bytes) -> dict[str, Any]:
    if not content.startswith(b"PK"):
        return {"array": np.load(io.BytesIO(content), allow_pickle=False)}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()), len(content))
    stored = np.load(io.BytesIO(content), allow_pickle=False)
    if "format" in stored:
        return {"matrix": checked(sparse.load_npz(io.BytesIO(content)))}
    found = {}
    for name in stored:
        try:
            found[name] = stored[name]
        except ValueError:  # of objects; the matrices beside it can still be read
            continue
    for name in [name for name in found if name.endswith("indptr")]:  # adj_data, adj_indices and so on
        prefix = name.removesuffix("indptr")
        *parts, shape = (found.pop(prefix + part) for part in _CSR_PARTS)
        found[prefix.rstrip("_.") or "matrix"] = checked(sparse.csr_array(tuple(parts), shape=tuple(shape)))
    return found


FORMAT = Format("NumPy", read, r"(?s)\x93NUMPY|PK\x03\x04.{26}[\w.-]+\.npy", binary=True, arrays=arrays)
