"""UCINET's DL. It is parsed here because igraph reads neither valued matrices, several of them, nor two modes."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret.tables import GraphTables
from engine.core.interpret.two_mode import ROWS_AND_COLUMNS
from engine.sources.graph_files.format import Format, words

Edge = tuple[str, str, str]

_PART = re.compile(r"(?i)\b(?:(row|col|matrix|level)(?:umn)?\s+)?(labels|data)\s*:(?!\s*embedded)")
_LAYOUTS = {
    "fullmatrix": "fm", "upperhalf": "uh", "lowerhalf": "lh",
    "edgelist1": "el1", "edgelist2": "el2", "nodelist1": "nl1", "nodelist2": "nl2",
}  # fmt: skip


@dataclass(frozen=True)
class _Header:
    layout: str
    rows: list[str]  # the nodes' labels, or their numbers
    columns: list[str]
    embedded: bool  # the labels stand among the data
    diagonal: bool
    two_mode: bool


def read(content: bytes) -> dict[str, GraphTables]:
    start, *rest = _PART.split(content.decode())
    parts = {(kind or name).lower(): text for kind, name, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True)}
    data = parts.pop("data")
    options = " ".join([start, *parts.values()]).lower()
    labels = {kind: _cells(re.sub(r"(?i)labels\W+embedded", "", text)) for kind, text in parts.items()}
    header, count = _header(options, labels), _number(options, "nm") or 1
    if "list" in header.layout:
        matrices = [_listed(block, header) for block in re.split(r"(?m)^\s*!\s*$", data) if block.strip()]
    else:
        matrices = [_matrix(list(cells), header) for cells in np.split(np.array(_cells(data), dtype=object), count)]
    titles = labels.get("level") or labels.get("matrix") or []
    if len(set(titles)) != len(matrices):
        titles = [f"Matrix {number + 1}" for number in range(len(matrices))]
    return {title: _tables(*matrix, header) for title, matrix in zip(titles, matrices, strict=True)}


def _cells(text: str) -> list[str]:
    return words(re.sub(r'("[^"]*")|,', r"\1 ", text))


def _number(options: str, name: str) -> int:
    found = re.search(rf"\b{name}\s*[=,]?\s*(\d+)", options)
    limits.MAX_NODES.check(count := int(found[1]) if found else 0)
    return count


def _header(options: str, labels: dict[str, list[str]]) -> _Header:
    named = re.search(r"format\s*=?\s*(\w+)", options)
    given = named[1] if named else "fm"
    layout = next((name for name, short in _LAYOUTS.items() if given == short or name.startswith(given)), None)
    if layout is None:
        raise InputError(f"Shoal does not read DL's {given} format. In UCINET, export it as a full matrix.")
    sides = []
    for kind, size in (("row", "nr"), ("col", "nc")):
        numbers = range(1, (_number(options, size) or _number(options, "n")) + 1)
        sides.append(labels.get(kind) or labels.get("labels") or list(map(str, numbers)))
    two_mode = layout.endswith("2") or (not _number(options, "n") and sides[0] != sides[1])
    rows, columns = sides if two_mode else [sides[0] if "row" in labels else sides[1]] * 2
    return _Header(layout, rows, columns, "embedded" in options, not re.search(r"diagonal\W+absent", options), two_mode)


def _listed(block: str, header: _Header) -> tuple[list[Edge], list[str]]:
    edges, nodes = [], [] if header.embedded else list(header.rows)
    for source, *rest in filter(None, map(_cells, block.split("\n"))):
        targets, weight = (rest, "1") if header.layout.startswith("node") else (rest[:1], [*rest[1:], "1"][0])
        if header.embedded:
            nodes += [source, *targets]
        else:
            source, targets = _label(source, header.rows), [_label(target, header.columns) for target in targets]
        edges += [(source, target, weight) for target in targets]
    return edges, list(dict.fromkeys(nodes))


def _label(number: str, labels: list[str]) -> str:
    if not 1 <= int(number) <= len(labels):
        raise ValueError(f"it has {len(labels):,} nodes, and an edge at node {number}")
    return labels[int(number) - 1]


def _matrix(cells: list[str], header: _Header) -> tuple[list[Edge], list[str]]:
    stream, width = iter(cells), len(header.columns)
    columns = [next(stream) for _ in range(width)] if header.embedded else header.columns
    edges = []
    for row, source in enumerate(header.rows):
        source = next(stream) if header.embedded else source
        places = {"upperhalf": range(row, width), "lowerhalf": range(row + 1)}.get(header.layout, range(width))
        for place in places:
            if (header.diagonal or place != row) and float(weight := next(stream)):
                edges.append((source, columns[place], weight))
    if next(stream, None) is not None:
        raise ValueError("it has more values than its size allows")
    return edges, columns


def _tables(edges: list[Edge], nodes: list[str], header: _Header) -> GraphTables:
    table = pd.DataFrame(edges, columns=["source", "target", "weight"], dtype=object)
    source, target = table.pop("source"), table.pop("target")
    if header.two_mode:
        return GraphTables(source, target, table, ends=ROWS_AND_COLUMNS, two_mode=True)
    return GraphTables(source, target, table, pd.DataFrame(index=nodes))


FORMAT = Format("UCINET DL", read, r"(?i)\s*dl[\s,]+(n|nr|nc|nm|format)\b", (".dl",))
