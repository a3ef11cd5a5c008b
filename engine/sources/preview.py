"""A look at how files would be read, from the start of each. The readers load on first use, as in `any_source`."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from engine.core.errors import InputError
from engine.sources.settings import SETTINGS, LabelledSettings

MAX_ROWS = 4
MAX_COLUMNS = 60
MAIN, NODES, FEATURES, UNUSED = "main", "nodes", "features", "unused"


@dataclass
class Preview:
    kind: str  # one of `KINDS`
    roles: dict[Path, str]  # what each file is for: `MAIN`, `NODES`, `FEATURES` or `UNUSED`
    parts: list[str] = field(default_factory=list)  # the files and sheets within the main ones
    rows: pd.DataFrame | None = None  # the main table's first ones, as text; None if there is no table
    columns: dict[str, str] = field(default_factory=dict)  # setting -> the column that it stands at
    node_columns: list[str] = field(default_factory=list)  # of the node table


def preview(paths: Sequence[Path], roles: Mapping[Path, str], kind: str | None = None, **settings: Any) -> Preview:
    """`roles` are those that the user has given. What the builder would ask or refuse is left for it to say."""
    found = Preview(kind or "graph", {path: roles.get(path, MAIN) for path in paths})
    with contextlib.suppress(InputError):
        _fill(found, roles, kind, settings)
    return found


def _fill(found: Preview, given: Mapping[Path, str], kind: str | None, settings: dict[str, Any]) -> None:
    from engine.sources.files.listing import files_in
    from engine.sources.kinds import BUILDERS, kind_of, known_settings, main_table
    from engine.sources.tables.node_table import open_node_table

    reading = known_settings(LabelledSettings, settings)
    files = files_in([path for path, role in found.roles.items() if role == MAIN], reading.encoding)
    found.kind = kind or kind_of(files, settings)
    chosen_as_main = [file.name for file in files if file.path in given]
    if len(chosen_as_main) == 1:
        settings = {"part": chosen_as_main[0]} | settings
    chosen = known_settings(SETTINGS[found.kind], settings)
    guessed = BUILDERS[found.kind].roles(files, chosen)
    _settle_roles(found.roles, given, {MAIN: guessed.main, NODES: guessed.nodes, FEATURES: guessed.features})
    found.parts = [file.name for file in files if file.path and found.roles[file.path] == MAIN]
    node_paths = [path for path, role in found.roles.items() if role == NODES]
    with contextlib.suppress(InputError):
        for file in (files_in(node_paths) if node_paths else guessed.nodes)[:1]:
            found.node_columns = open_node_table(file, reading).columns
    in_doubt = found.kind == "graph" and len(guessed.main) > 1
    if not in_doubt and (table := main_table(guessed.main[0], chosen)):
        found.rows = table.sample.iloc[:MAX_ROWS, :MAX_COLUMNS]
        found.columns = BUILDERS[found.kind].columns(table, chosen)


def _settle_roles(roles: dict[Path, str], given: Mapping[Path, str], guessed: Mapping[str, list[Any]]) -> None:
    """There is one node table and one features file: the user's choice, or else the latest."""
    taken = set(given.values()) - {MAIN}
    for path in reversed([path for path in roles if path not in given]):
        role = next((role for role, files in guessed.items() if any(file.path == path for file in files)), UNUSED)
        roles[path] = UNUSED if role in taken else role
        taken |= {role} - {MAIN}
