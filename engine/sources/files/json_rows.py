"""JSON that is a table: a record on each line, a list of records, or GeoJSON points."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from engine.core.errors import InputError
from engine.sources.files.file import File, as_csv

Record = dict[str, Any]

_LINES = re.compile(r"\s*\{.*\}[ \t]*\n\s*\{")
_GEOJSON = re.compile(r'\s*\{(?s:.*?)"type"\s*:\s*"FeatureCollection"')
# Not Cytoscape's list of elements, or a CX file's list of aspects.
_LIST = re.compile(r'\s*\[\s*\{(?![^{}]*"(data|numberVerification|CXVersion)")')


def as_table(file: File) -> File:
    """The file as CSV if it is such JSON, and otherwise as it is."""
    if not re.match(rb"[\s\0\xef\xbb\xbf\xff\xfe]*[\[{]", file.magic):
        return file
    if _LINES.match(file.head):
        return file.seen_as(lambda: _rows(file.name, _lines(file)))
    if _GEOJSON.match(file.head) or _LIST.match(file.head):
        return file.seen_as(lambda: _rows(file.name, _document(file)))
    return file


def _lines(file: File) -> Iterator[tuple[list[Record], float]]:
    for block, done in file.blocks():
        yield [json.loads(line) for line in block.decode(errors="replace").split("\n") if line.strip()], done


def _document(file: File) -> Iterator[tuple[list[Record], float]]:
    document = json.loads(file.whole().decode(errors="replace"))
    yield document if isinstance(document, list) else document["features"], 1.0


def _rows(name: str, batches: Iterator[tuple[list[Record], float]]) -> Iterator[tuple[bytes, float]]:
    """The columns are the keys of the first batch."""
    columns: list[str] = []
    for records, done in batches:
        flat = [_flat(_without_geometry(name, record)) for record in records]
        header = [] if columns else [columns := list(dict.fromkeys(itertools.chain.from_iterable(flat)))]
        for piece in as_csv([*header, *(map(record.get, columns) for record in flat)]):
            yield piece, done


def _without_geometry(name: str, record: Record) -> Record:
    if record.get("type") != "Feature":
        return record
    geometry = record.get("geometry") or {"type": "Point", "coordinates": []}
    if geometry["type"] != "Point":
        raise InputError(f"{name} is GeoJSON with a {geometry['type']}. Shoal reads points, each with its own time.")
    position = dict(zip(("longitude", "latitude"), geometry["coordinates"], strict=False))
    return {"id": record.get("id")} | (record.get("properties") or {}) | position


def _flat(record: Record) -> Record:
    """Nested records' values under their own keys, where the outer record has no such key."""
    flat = {key: value for key, value in record.items() if not isinstance(value, dict | list)}
    if len(flat) < len(record):
        for inner in record.values():
            if isinstance(inner, dict):
                flat |= {key: value for key, value in _flat(inner).items() if key not in flat}
    return flat
