"""GUESS's GDF: a table of nodes under nodedef>, and one of edges under edgedef>."""

import re
from typing import Any

from engine.core.interpret.tables import GraphTables, from_records
from engine.sources.graph_files.format import Format

# Cells are quoted in either way, which the csv module does not allow.
_CELL = re.compile(r"""(?:^|,)\s*(?:"((?:[^"]|"")*)"|'(.*?)'|([^,]*?))\s*(?=,|$)""")
_TYPE = re.compile(r"(?i)\s+(varchar|string|bool|tinyint|int|bigint|long|float|double)\S*(\s+default\s+(.*))?$")


def read(content: bytes) -> GraphTables:
    _, nodes, edges = re.split(r"(?im)^\s*(?:node|edge)def>", content.decode(), maxsplit=2)
    links = _records(edges, "source", "target")
    directed = any(str(link.get("directed")).lower() == "true" for link in links)
    return from_records(links, _records(nodes, "id"), directed=directed)


def _records(section: str, *first_columns: str) -> list[dict[str, Any]]:
    heading, *lines = section.split("\n")
    declared = [cell.strip() for cell in heading.split(",")]
    columns = [*first_columns, *(_TYPE.sub("", cell).strip("'\"") for cell in declared[len(first_columns) :])]
    types = zip(columns, map(_TYPE.search, declared), strict=False)
    defaults = {column: found[3].strip("'\"") for column, found in types if found and found[3]}
    rows = (zip(columns, _cells(line), strict=False) for line in lines if line.strip() and not line.startswith("#"))
    return [defaults | {column: cell for column, cell in row if cell} for row in rows]


def _cells(line: str) -> list[str]:
    return [double.replace('""', '"') or single or bare for double, single, bare in _CELL.findall(line)]


FORMAT = Format("GDF", read, r"(?i)(?:\s*+#.*\n)*+\s*nodedef>", (".gdf",))
