"""XML element by element, whatever its namespaces: tools disagree on them, and they tell nothing here."""

import functools
import io
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from engine.core.errors import InputError


@functools.lru_cache(maxsize=256)
def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def elements(content: bytes, *names: str) -> Iterator[tuple[str, Element]]:
    """Those with one of these names, as each ends. It is then emptied, so that the document is never held whole."""
    if b"<!ENTITY" in content:
        raise InputError("The file declares XML entities, which Shoal does not expand. Save it without them.")
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if (name := local_name(element.tag)) in names:
            yield name, element
            element.clear()


def within(element: Element, name: str) -> list[Element]:
    return [inner for inner in element.iter() if local_name(inner.tag) == name]


def default_of(declaration: Element) -> str | None:
    return next(
        ((default.text or "").strip() for default in within(declaration, "default")), declaration.get("default")
    )


def value_of(text: str | None, declared_type: str | None) -> str | float | None:
    """Text, but for floats: as numbers, 2.0 and 2 are one value and NaN is none."""
    if text and declared_type in ("float", "double"):
        try:
            return float(text)
        except ValueError:
            return text
    return text or None
