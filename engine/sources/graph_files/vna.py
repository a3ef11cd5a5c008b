"""NetDraw's VNA: a table under *Node data, and one under *Tie data."""

import re

from engine.core.interpret.tables import GraphTables, from_records
from engine.sources.graph_files.format import Format, words


def read(content: bytes) -> GraphTables:
    _, *parts = re.split(r"(?m)^\*\s*(\w+ \w+).*", content.decode())
    sections = dict(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))
    nodes = sections.get("node data", sections.get("node properties", ""))
    return from_records(_records(sections["tie data"], "source", "target"), _records(nodes, "id"))


def _records(section: str, *first_columns: str) -> list[dict[str, str]]:
    rows = [words(re.sub(r'("[^"]*")|,', r"\1 ", line)) for line in section.split("\n") if line.strip()]
    columns = [*first_columns, *rows[0][len(first_columns) :]] if rows else []
    return [dict(zip(columns, cells, strict=False)) for cells in rows[1:]]


FORMAT = Format("VNA", read, r"(?i)\s*\*\s*(node (data|properties)|tie data)", (".vna",))
