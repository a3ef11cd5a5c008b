"""JSON with nodes and links, as networkx, D3, vis.js, graphology, Cytoscape.js, JGF and VOSviewer have it."""

import json
from typing import Any

import pandas as pd

from engine.core.errors import InputError
from engine.core.interpret.tables import GraphTables
from engine.core.interpret.values import texts
from engine.sources.graph_files.format import Format

Records = list[dict[str, Any]]

_WRAPPERS = ("elements", "network", "graph", "data")
_ENDS = (("source", "target"), ("from", "to"), ("source_id", "target_id"))
_NESTED = ("data", "attributes", "metadata")


def read(content: bytes) -> GraphTables:
    document = json.loads(content)
    link_records, node_records = _links_and_nodes(document)
    edges, nodes = pd.DataFrame(link_records, dtype=object), pd.DataFrame(node_records, dtype=object)
    pair = next((pair for pair in _ENDS if {*pair} <= {*edges}), None)
    if pair is None:
        raise InputError('This JSON is not a node-link graph: it needs "links" or "edges" with a source and a target.')
    source, target = (edges.pop(end).map(_id_of) for end in pair)
    directed = isinstance(document, dict) and document.get("directed") is True
    keys = [column for column in ("id", "key", "name") if column in nodes]
    mentioned = {*texts(source), *texts(target)}
    if key := next((column for column in keys if mentioned <= set(texts(nodes[column]))), None):
        return GraphTables(source, target, edges, nodes.set_index(key), directed)
    if all(type(end) is int and 0 <= end < len(nodes) for end in (*source, *target)):  # positions, as in D3
        return GraphTables(source, target, edges, nodes, directed).identified_by(*keys)
    return GraphTables(source, target, edges, nodes.set_index(keys[0]) if keys else pd.DataFrame(), directed)


def _links_and_nodes(document: Any) -> tuple[Records, Records]:
    if isinstance(document, list):
        elements = _records(document)  # Cytoscape.js's one list of both
        return [item for item in elements if "target" in item], [item for item in elements if "target" not in item]
    nodes = _records(document.get("nodes", document.get("items", [])))
    if "adjacency" in document:
        rows = zip(nodes, document["adjacency"], strict=True)
        return [link | {"source": node["id"], "target": link["id"]} for node, links in rows for link in links], nodes
    if links := document.get("links", document.get("edges")):
        return _records(links), nodes
    inner = next((document[name] for name in _WRAPPERS if isinstance(document.get(name), dict | list)), None)
    return _links_and_nodes(inner) if inner else ([], [])


def _records(items: Any) -> Records:
    """From a list, or from a mapping by id."""
    if isinstance(items, dict):
        items = [{"id": id} | item for id, item in items.items()]
    return [_flat(item) if isinstance(item, dict) else {"id": item} for item in items]


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    record = {key: value for key, value in item.items() if not isinstance(value, dict) or key in _ENDS[0]}
    if "data" in item and record.get("group") in ("nodes", "edges"):  # Cytoscape.js's word for the kind of element
        del record["group"]
    for name in _NESTED:
        if isinstance(item.get(name), dict):
            record |= item[name]
    return record


def _id_of(end: Any) -> Any:
    """D3 puts the node itself in a link, once it has drawn it."""
    return end.get("id", end.get("name")) if isinstance(end, dict) else end


FORMAT = Format("JSON", read, r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*[\[\]]', (".json", ".cyjs"))
