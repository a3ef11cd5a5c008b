"""When a GEXF file's edges exist: by their changing weights, their own spells, or else their nodes' lives."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import polars as pl

from engine.sources.graph_files.xml_elements import local_name, value_of, within


class Spell(NamedTuple):
    """Both ends are within it. One that is None is open."""

    start: str | None
    end: str | None
    share: float = 1.0  # of its edge's weight


def spells_of(element: Element) -> list[Spell]:
    parts = [inner for inner in element.iter() if local_name(inner.tag) in ("spell", "slice")] if len(element) else []
    return [spell for part in parts or [element] for spell in _stated(part)]


def edge_spells(edge: Element, weight_keys: Collection[str | None]) -> list[Spell]:
    weighted = []
    for entry in within(edge, "attvalue") if len(edge) else ():
        weight = value_of(entry.get("value"), "double")
        if (entry.get("for") or entry.get("id")) in weight_keys and isinstance(weight, float) and weight >= 0:
            weighted += [spell._replace(share=weight) for spell in _stated(entry)]
    total = sum(spell.share for spell in weighted)
    return [spell._replace(share=spell.share / total) for spell in weighted] if total else spells_of(edge)


def spells_table(
    edges: list[dict[str, Any]], spells: list[list[Spell]], lives: Mapping[str | None, list[Spell]]
) -> pl.DataFrame | None:
    """A `RawGraph`'s times, or None if the file states none."""
    if not any(spells) and not any(lives.values()):
        return None
    rows = [
        (place, *spell)
        for place, (edge, own) in enumerate(zip(edges, spells, strict=True))
        for spell in own or _shared(lives.get(edge["source"]), lives.get(edge["target"]))
    ]
    schema = {"edge": pl.Int64, "time": pl.String, "until": pl.String, "share": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")


def _stated(element: Element) -> list[Spell]:
    given = element.attrib
    if listed := given.get("timestamp") or given.get("timestamps"):
        return [Spell(time, time) for time in re.findall(r"[^\s<>\[\],;]+", listed)]
    if listed := given.get("intervals"):
        return [_spell(*ends) for ends in re.findall(r"[\[(]\s*([^,\s]+)\s*,\s*([^\])\s]+)", listed)]
    start, end = (given.get(side) or given.get(f"{side}open") for side in ("start", "end"))
    return [_spell(start, end)] if start or end else []


def _spell(start: str | None, end: str | None) -> Spell:
    """Gephi writes an open end as Infinity."""
    start, end = (None if "inf" in (time or "inf").lower() else time for time in (start, end))
    return Spell(start, end)


def _shared(one: list[Spell] | None, other: list[Spell] | None) -> list[Spell]:
    """The spells in which both of two nodes exist."""
    always, shared = [Spell(None, None)], []
    for first in one or always:
        for second in other or always:
            start = max(filter(None, (first.start, second.start)), key=_rank, default=None)
            end = min(filter(None, (first.end, second.end)), key=_rank, default=None)
            if not (start and end) or _rank(start) <= _rank(end):
                shared.append(Spell(start, end))
    return shared


def _rank(time: str) -> tuple[float, str]:
    """Numbers go by size. GEXF's dates are written so that they sort as text."""
    number = value_of(time, "double")
    return (number, "") if isinstance(number, float) else (0, time)
