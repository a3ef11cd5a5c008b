"""The Trivial Graph Format: nodes with their names, a line with only #, and edges with theirs."""

import re

from engine.core.interpret.tables import GraphTables, from_records
from engine.sources.graph_files.format import Format


def read(content: bytes) -> GraphTables:
    nodes, edges = re.split(r"(?m)^#[ \t]*$", content.decode(), maxsplit=1)
    return from_records(_records(edges, "source", "target", "text"), _records(nodes, "id", "name"))


def _records(lines: str, *fields: str) -> list[dict[str, str]]:
    rows = (line.strip().split(maxsplit=len(fields) - 1) for line in lines.split("\n"))
    return [dict(zip(fields, cells, strict=False)) for cells in rows if cells]


FORMAT = Format("TGF", read, r"(?:\d+(?: [^\d\n].*)?\n)++#\n", (".tgf",))
