"""`python -m engine.write_options` writes engine/core/options.py, the settings as types that an editor can read."""

import inspect
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import engine
from engine.core.settings import Spec

TARGET = Path(__file__).parent / "core" / "options.py"
HEADER = '''"""Each public call's settings, for editors. Do not edit: `python -m engine.write_options` writes it."""

from typing import Literal, TypedDict
'''


def public_names() -> dict[str, Any]:
    """The functions and classes that `engine` and `engine.hierarchy` export, by dotted name."""
    exported = {
        f"{package.__name__}.{name}": getattr(package, name)
        for package in (engine, engine.hierarchy)
        for name in package.__all__
    }
    return {name: value for name, value in exported.items() if callable(value)}


def public_functions() -> Iterator[Callable[..., Any]]:
    """The exported functions, and the methods of the exported classes."""
    for value in public_names().values():
        if inspect.isclass(value):
            yield from (method for _, method in inspect.getmembers(value, inspect.isroutine))
        else:
            yield value


def options_source() -> str:
    classes: dict[str, str] = {}
    for function in public_functions():
        if hasattr(function, "setting_specs"):
            name, fields = _class_name(function), _fields(function.setting_specs)
            if classes.setdefault(name, fields) != fields:
                raise ValueError(f"{function.__qualname__} takes other settings than another user of options.{name}.")
    return HEADER + "".join(f"\n\nclass {name}(TypedDict, total=False):\n{classes[name]}" for name in sorted(classes))


def _class_name(function: Callable[..., Any]) -> str:
    found = re.search(r"Unpack\[options\.(\w+)\]", str(function.__annotations__))
    if found is None:
        raise ValueError(f'Annotate the **settings of {function.__qualname__} as "Unpack[options.SomeName]".')
    return found[1]


def _fields(declared: list[Spec]) -> str:
    by_name = defaultdict(list)
    for spec in declared:
        by_name[spec.name].append(spec)
    return "".join(f"    {name}: {_annotation(meanings)}\n" for name, meanings in by_name.items())


def _annotation(meanings: list[Spec]) -> str:
    """The union of what each declaration of one name allows."""
    choices = dict.fromkeys(json.dumps(choice) for spec in meanings for choice in spec.choices or ())
    kinds = list(dict.fromkeys(spec.kind.__name__ for spec in meanings if not spec.choices))
    if choices:
        kinds.append(f"Literal[{', '.join(choices)}]")
    if any(spec.optional for spec in meanings):
        kinds.append("None")
    return " | ".join(kinds)


if __name__ == "__main__":
    TARGET.write_text(options_source(), encoding="utf-8")
