"""Graph formats that are not tables. Each reader gives the edges' attributes, their ends and the nodes' attributes."""

import html
import io
import itertools
import json
import re
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl

from engine.core import limits
from engine.core.errors import InputError
from engine.core.interpret import values
from engine.core.interpret.question import quoted
from engine.sources.convert import igraph_tables, networkx_tables
from engine.sources.files import File, damage_refused

Tables = tuple[pd.DataFrame, Any, pd.DataFrame]

_SIGNATURES = {
    "GraphML": r"\s*(?=<)(?s:.*?)<(\w+:)?graphml\b",
    "GEXF": r"\s*(?=<)(?s:.*?)<gexf\b",
    "XML": r"\s*<[?!]",
    "Matrix Market": r"(?i)\s*%%?MatrixMarket",
    "Pajek": r"(?i)(?:\s*+%.*\n)*+\s*\*(network|vertices)\b",
    "GML": r"(?i)(?:\s*+(?:#|creator|version).*\n)*+\s*graph\s*\[",
    "JSON": r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*[\[\]]',
}
_SUFFIXES = {".sif": "SIF", ".graphml": "GraphML", ".gexf": "GEXF", ".gml": "GML", ".json": "JSON"}


def format_of(file: File) -> str | None:
    """By content, or failing that by name; None for a table."""
    found = (name for name, signature in _SIGNATURES.items() if re.match(signature, file.head))
    return None if file.converter else next(found, _SUFFIXES.get(file.suffix))


def read_format(file: File, name: str) -> Tables:
    if name == "XML":
        raise InputError(f"{file.name} is XML, but neither GraphML nor GEXF.")
    content = file.whole()
    if name not in ("GraphML", "GEXF"):
        values.check_decoded(pl.Series([content.decode(errors="replace")]))
    elif b"<!ENTITY" in content:
        raise InputError(f"{file.name} declares XML entities, which Shoal does not expand. Save it without them.")
    elif file.encoding or re.match(rb"""[^>]*encoding=["'](?i:utf-(16|32))""", content):  # it is UTF-8 by now
        content = re.sub(rb"^\s*<\?xml[^>]*>", b"", content)
    with damage_refused(file.name, f"{name} file"), warnings.catch_warnings(action="ignore"):
        return _READERS[name](content.lstrip())


def _igraph(content: bytes, reader: str) -> Any:
    import igraph

    with tempfile.TemporaryDirectory() as folder:  # igraph reads only real files
        (path := Path(folder) / "graph").write_bytes(content)
        return getattr(igraph.Graph, reader)(str(path))


def _graphml(content: bytes) -> Tables:
    """igraph needs each key's name to differ, from "id" too; networkx writes two "weight"s if some are whole."""
    number = itertools.count()
    content = re.sub(rb"""attr\.name\s*=\s*["']""", lambda start: b"%s%d:" % (start[0], next(number)), content)
    edges, ends, nodes = igraph_tables(_igraph(content, "Read_GraphML"), "id")
    return _joined(edges), ends, _joined(nodes)


def _joined(table: pd.DataFrame) -> pd.DataFrame:
    columns: dict[str, pd.Series] = {}
    for key, cells in table.items():
        name = str(key).partition(":")[2] or "id"
        columns[name] = (
            columns[name].mask(columns[name].isna() | (columns[name] == ""), cells) if name in columns else cells
        )
    return pd.DataFrame(columns, table.index)


def _gml(content: bytes) -> Tables:
    network = _igraph(content, "Read_GML")
    if "label" in network.vs.attributes():  # networkx writes other letters as &#233; and igraph leaves them so
        network.vs["label"] = [
            re.sub(r"&#\d+;", lambda code: html.unescape(code[0]), label) if isinstance(label, str) else label
            for label in network.vs["label"]
        ]
    return igraph_tables(network, "label", "id")


def _pajek(content: bytes) -> Tables:
    for declared in re.findall(rb"(?i)\*vertices\s+(\d+)", content):
        limits.MAX_NODES.check(int(declared))
    network = _igraph(content + b"\n", "Read_Pajek")
    network.vs["id"] = range(1, network.vcount() + 1)
    edges, ends, nodes = igraph_tables(network, "name", "id")
    return edges.filter(["weight"]).fillna(1), ends, nodes


def _gexf(content: bytes) -> Tables:
    import networkx as nx

    # networkx refuses a mix of directed and undirected edges, and keeps one of two that share an id.
    content = re.sub(rb"<edge\s[^>]*>", lambda tag: re.sub(rb"""\s(id|type)=("[^"]*"|'[^']*')""", b"", tag[0]), content)
    network = nx.read_gexf(io.BytesIO(content))
    edges, ends, nodes = networkx_tables(network)
    edges = edges.drop(columns=["id", "networkx_key"], errors="ignore").fillna(
        {"weight": 1} | network.graph.get("edge_default", {})
    )
    return edges, ends, nodes.drop(columns=["viz", "spells", "parents", "pid"], errors="ignore")


def _matrix_market(content: bytes) -> Tables:
    from scipy import io as scipy_io
    from scipy import sparse

    height, width, entries, _, field, _ = scipy_io.mminfo(io.BytesIO(content))
    limits.MAX_NODES.check(height)
    limits.MAX_EDGES.check(entries)
    if height != width or field == "complex":
        raise InputError(
            f"An adjacency matrix is square and real, and this one is {height:,} by {width:,} and {field}."
        )
    matrix = sparse.coo_array(scipy_io.mmread(io.BytesIO(content + b"\n")))
    return (
        pd.DataFrame({"weight": matrix.data}),
        (matrix.row + 1, matrix.col + 1),
        pd.DataFrame(index=range(1, height + 1)),
    )


def _sif(content: bytes) -> Tables:
    """Each line is a node, a relation and any number of other nodes. If the file has a tab, only tabs separate."""
    separator = "\t" if b"\t" in content else None
    lines = [[cell.strip() for cell in line.split(separator) if cell.strip()] for line in content.decode().splitlines()]
    for number, cells in enumerate(lines, 1):
        if len(cells) == 2:
            raise InputError(f"Line {number:,} of the SIF file has the relation {quoted(cells[1])} but no target.")
    pairs = [(cells[0], target) for cells in lines for target in cells[2:]]
    nodes = dict.fromkeys(node for cells in lines for node in cells[:1] + cells[2:])
    return (
        pd.DataFrame(index=range(len(pairs))),
        [[pair[end] for pair in pairs] for end in (0, 1)],
        pd.DataFrame(index=list(nodes)),
    )


def _node_link(content: bytes) -> Tables:
    """As networkx, D3, vis.js, graphology and Cytoscape write it."""
    document = json.loads(content)
    document = {"links": document} if isinstance(document, list) else document.get("elements", document)
    links = document.get("links", document.get("edges"))
    if not isinstance(links, list) or not links or not all(isinstance(link, dict) for link in links):
        raise InputError('This JSON is not a node-link graph: it needs a list of "links" or "edges".')
    edges, nodes = _records(links), _records(document.get("nodes", []))
    pair = next((pair for pair in (("source", "target"), ("from", "to")) if {*pair} <= {*edges}), None)
    if pair is None:
        raise InputError('This JSON is not a node-link graph: its edges need a "source" and a "target".')
    ends = [edges.pop(end) for end in pair]
    mentioned = {str(node) for end in ends for node in end}
    own = [column for column in ("id", "key", "name") if column in nodes]
    if key := next((column for column in own if mentioned <= set(map(str, nodes[column]))), None):
        return edges, ends, nodes.set_index(key)
    if len(nodes) and all(type(node) is int and 0 <= node < len(nodes) for end in ends for node in end):  # positions
        nodes = nodes.set_index(own[0]) if own and nodes[own[0]].is_unique else nodes
        return edges, [nodes.index[end.to_numpy(int)] for end in ends], nodes
    return edges, ends, nodes.set_index(own[0]) if own else pd.DataFrame()


def _records(items: list[Any]) -> pd.DataFrame:
    items = [item if isinstance(item, dict) else {"id": item} for item in items]
    flat = [item | item.get("data", {}) | item.get("attributes", {}) for item in items]
    return pd.DataFrame(flat, dtype=object).drop(
        columns=["data", "attributes", "position", "selected"], errors="ignore"
    )


_READERS: dict[str, Callable[[bytes], Tables]] = {
    "GraphML": _graphml,
    "GEXF": _gexf,
    "GML": _gml,
    "Pajek": _pajek,
    "Matrix Market": _matrix_market,
    "SIF": _sif,
    "JSON": _node_link,
}
