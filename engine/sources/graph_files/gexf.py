"""GEXF of every version. An edge's numbers add up over its slices, whose times are kept; a node has its last value."""

from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from engine.core.interpret.tables import GraphTables, from_records
from engine.sources.graph_files.format import Format
from engine.sources.graph_files.gexf_times import Spell, edge_spells, spells_of, spells_table
from engine.sources.graph_files.xml_elements import default_of, elements, value_of, within

_NUMERIC_TYPES = ("byte", "short", "integer", "long", "float", "double", "bigdecimal", "biginteger")


class Attribute(NamedTuple):
    title: str
    type: str | None


_WEIGHT = Attribute("weight", "double")


def read(content: bytes) -> GraphTables:
    declared: dict[str, dict[str | None, Attribute]] = {"node": {}, "edge": {"weight": _WEIGHT}}
    defaults: dict[str, dict[str, Any]] = {"node": {}, "edge": {}}
    nodes, edges, directed, dynamic = [], [], False, False
    spells: list[list[Spell]] = []
    lives: dict[str | None, list[Spell]] = {}
    for name, element in elements(content, "edge", "node", "attributes", "graph"):
        if name == "edge":
            weight = {"weight": value_of(element.get("weight"), "double")} if element.get("weight") else {}
            ends = {"source": element.get("source"), "target": element.get("target")}
            edges.append(defaults["edge"] | weight | _values(element, declared["edge"], add_up=True) | ends)
            weight_keys = [key for key, attribute in declared["edge"].items() if attribute == _WEIGHT]
            spells.append(edge_spells(element, weight_keys))
            directed |= element.get("type") == "directed"
        elif name == "node":
            values = _values(element, declared["node"], add_up=False)
            nodes.append({"label": element.get("label")} | defaults["node"] | values | {"id": element.get("id")})
            lives[element.get("id")] = spells_of(element)
        elif name == "attributes" and (kind := element.get("class", "node")) in declared:
            for attribute in within(element, "attribute"):
                found = declared[kind][attribute.get("id")] = _attribute(attribute, kind)
                if default := default_of(attribute):
                    defaults[kind][found.title] = value_of(default, found.type)
        elif name == "graph":
            directed |= element.get("defaultedgetype") == "directed"
            dynamic = "dynamic" in (element.get("mode"), element.get("type"))
    if any("weight" in edge for edge in edges):
        edges = [{"weight": 1.0} | edge for edge in edges]  # as the format defines
    for edge in edges:
        edge.pop("networkx_key", None)
    notes = ("The graph changes with time. All times are read together, and weights add up.",) if dynamic else ()
    return from_records(edges, nodes, directed=directed, notes=notes, times=spells_table(edges, spells, lives))


def _attribute(element: Element, kind: str) -> Attribute:
    title = element.get("title") or element.get("id", "")
    return _WEIGHT if kind == "edge" and title.lower() == "weight" else Attribute(title, element.get("type"))


def _values(element: Element, declared: dict[str | None, Attribute], add_up: bool) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for entry in within(element, "attvalue") if len(element) else ():
        key = entry.get("for") or entry.get("id") or ""  # version 1.0 says id
        title, type = declared.get(key) or Attribute(key, None)
        value = value_of(entry.get("value"), type)
        if add_up and type in _NUMERIC_TYPES and value is not None and found.get(title) is not None:
            value = float(value) + float(found[title])
        found[title] = value
    return found


FORMAT = Format("GEXF", read, r"\s*(?=<)(?s:.*?)<(\w+:)?gexf\b", (".gexf",), declares_encoding=True)
