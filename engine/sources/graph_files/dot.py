"""Graphviz's DOT, parsed by Graphviz's own library. The subgraph cluster that a node is in is its column "cluster"."""

import re
from typing import Any

from engine.core.interpret.tables import GraphTables, from_records
from engine.sources.graph_files.format import Format

_COMMENTS = r"(?:\s++|//.*|#.*|/\*(?s:.*?)\*/)*+"


def read(content: bytes) -> GraphTables:
    from pygraphviz import AGraph

    graph = AGraph(string=re.sub(r"(?i)charset\s*=\s*\"?[\w-]+\"?", "charset=utf8", content.decode()))
    edges = [_attributes(edge) | {"source": str(edge[0]), "target": str(edge[1])} for edge in graph.edges_iter()]
    if any("weight" in edge for edge in edges):
        edges = [{"weight": "1"} | edge for edge in edges]  # as the format defines
    groups = [group for group in graph.subgraphs_iter() if (group.name or "").startswith("cluster")]
    clusters = {str(node): group.name for group in groups for node in group}
    nodes = [{"cluster": clusters.get(str(node))} | _attributes(node) | {"id": str(node)} for node in graph]
    for node in nodes:
        if (label := node.pop("label", r"\N")) != r"\N":  # that stands for the node's id
            node.setdefault("name", label)
    return from_records(edges, nodes, directed=graph.is_directed())


def _attributes(item: Any) -> dict[str, Any]:
    return {name: value for name, value in item.attr.to_dict().items() if value}


FORMAT = Format("DOT", read, rf'(?i){_COMMENTS}(strict\s+)?(di)?graph\b\s*("[^"]*"|[\w.]+)?{_COMMENTS}\{{', (".gv",))
