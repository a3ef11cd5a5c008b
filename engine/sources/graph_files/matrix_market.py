"""Matrix Market. SciPy reads it, once it has the banner and the line of sizes that many collections' files garble."""

import io
import re
from typing import Any

import numpy as np
from scipy.io import mmread

from engine.core import limits
from engine.core.interpret.tables import GraphTables
from engine.sources.graph_files.format import Format
from engine.sources.graph_files.matrices import matrix_tables

_COMMENTS = re.compile(rb"(?:\s*+%.*\n)*+\s*")
_SIZES = rb"(\d+)[ \t]+(\d+)[ \t]+(\d+)[ \t]*(?:\n|$)"


def read(content: bytes) -> GraphTables:
    matrix, symmetric = _matrix(content)
    return matrix_tables(matrix, 1, triangle=symmetric)


def arrays(content: bytes) -> dict[str, Any]:
    return {"matrix": _matrix(content)[0]}


def _matrix(content: bytes) -> tuple[Any, bool]:
    comments = _COMMENTS.match(content)[0]  # type: ignore[index]
    body = content[len(comments) :].rstrip() + b"\n"
    banner = re.search(rb"%+\s*matrixmarket(.*)", comments.lower())
    words = banner[1].decode().split() if banner else []
    symmetry = next((word for word in words if word.endswith(("symmetric", "hermitian"))), "general")
    if "array" in words:
        height, width = map(int, body.split(maxsplit=2)[:2])
        limits.MAX_EDGES.check(height * width)
        layout, field = "array", "real"
    else:
        body = _with_sizes(comments, body)
        height, width, entries = map(int, body.split(maxsplit=3)[:3])
        limits.MAX_EDGES.check(entries)
        layout, field = "coordinate", "pattern" if len(body.split(b"\n", 2)[1].split()) == 2 else "real"
    limits.MAX_NODES.check(max(height, width))
    field = "complex" if "complex" in words else field
    header = f"%%MatrixMarket matrix {layout} {field} {symmetry}\n".encode()
    return mmread(io.BytesIO(header + body), spmatrix=False), symmetry != "general"


def _with_sizes(comments: bytes, body: bytes) -> bytes:
    """The entries under their line of sizes, which may be in its place, in a comment or nowhere."""
    lines = body.count(b"\n")
    first = re.match(_SIZES, body)
    commented = re.search(rb"%[ \t]*" + _SIZES, comments)
    if first and (int(first[3]) == lines - 1 or (not commented and b"matrixmarket" in comments.lower())):
        return body
    if commented and int(commented[3]) == lines:
        return b" ".join(commented.groups()) + b"\n" + body
    if commented or (first and int(first[3]) >= lines and first[1] == first[2]):
        raise ValueError("it has another number of entries than it declares")
    size = int(np.loadtxt(io.BytesIO(body), usecols=(0, 1), comments="%").max())
    return f"{size} {size} {lines}\n".encode() + body


FORMAT = Format("Matrix Market", read, r"(?i)\s*%%?\s*MatrixMarket", (".mtx", ".mm"), arrays=arrays)
