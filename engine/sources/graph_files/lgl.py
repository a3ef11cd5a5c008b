"""LGL, read by igraph: a node after a #, and under it its neighbours, each perhaps with a weight."""

import tempfile
from pathlib import Path

from engine.core.interpret.objects import igraph_tables
from engine.core.interpret.tables import GraphTables
from engine.sources.graph_files.format import Format


def read(content: bytes) -> GraphTables:
    import igraph

    with tempfile.TemporaryDirectory() as folder:  # igraph reads only real files
        (path := Path(folder) / "graph").write_bytes(content + b"\n")
        return igraph_tables(igraph.Graph.Read_Lgl(str(path), directed=False))


# Two nodes with their neighbours. A line of two whole numbers is likelier an edge under a comment.
_NEIGHBOUR = r"(?!\d+ \d+\n)[^#\s,;]+(?: [\d.e+-]+)?\n"
FORMAT = Format("LGL", read, rf"(?:# \S+\n(?:{_NEIGHBOUR})++){{2}}", (".lgl",))
