"""Among the files of a graph: which holds the edges, which describes the nodes, and which holds their features."""

import enum
import re
from dataclasses import dataclass, field

from engine.core.errors import InputError
from engine.core.interpret import names, values
from engine.core.interpret.ends import named_ends
from engine.core.interpret.question import ask, only_answer, quoted
from engine.core.interpret.settings import NO_COLUMN
from engine.sources.files.file import File
from engine.sources.graph_files.formats import format_of
from engine.sources.settings import GraphSettings
from engine.sources.tables import shapes
from engine.sources.tables.table import Table


class Likeness(enum.IntEnum):
    """How much a file looks like the edges."""

    SURELY_NODES = 0
    PERHAPS_NODES = 1
    PERHAPS_EDGES = 2
    SURELY_EDGES = 3


@dataclass(frozen=True)
class Roles:
    """The files that could have each role."""

    main: list[File]
    nodes: list[File] = field(default_factory=list)
    features: list[File] = field(default_factory=list)


def graph_roles(files: list[File], settings: GraphSettings) -> Roles:
    if len(files) == 1:
        return Roles(files)
    main = [_named(files, "part", settings.part)] if settings.part else []
    features = [file for file in files if file not in main and file.name != settings.labels_part and _is_features(file)]
    looks = {file: _likeness(file, settings) for file in files if file not in main + features}
    likeness = {file: rank for file, rank in looks.items() if rank is not None}
    main = main or [file for file in likeness if likeness[file] == max(likeness.values())] or files
    if settings.labels_part == NO_COLUMN:
        nodes = []
    elif settings.labels_part:
        nodes = [_named(files, "labels_part", settings.labels_part)]
    else:
        others = {file: rank for file, rank in likeness.items() if file not in main and rank <= Likeness.PERHAPS_NODES}
        nodes = [file for file in others if others[file] == min(others.values())]
    return Roles(main, nodes, [file for file in features if file not in main])


def edge_file(roles: Roles) -> File:
    why = f"There are {len(roles.main)} files or sheets that could hold the edges."
    return _named(roles.main, "part", only_answer(why, "part", [file.name for file in roles.main]))


def node_file(roles: Roles) -> File | None:
    if len(roles.nodes) > 1:
        options = [*(file.name for file in roles.nodes), NO_COLUMN]
        raise ask(f"There are {len(roles.nodes)} files or sheets that could be the node table.", "labels_part", options)
    return next(iter(roles.nodes), None)


def _named(files: list[File], setting: str, name: str) -> File:
    for file in files:
        if file.name == name:
            return file
    raise ask(f"There is no file or sheet called {quoted(name)}.", setting, [file.name for file in files])


def _is_features(file: File) -> bool:
    """Called features, or ending so, as cora_features.npz does; feature_network.csv is not."""
    return bool(re.search(r"(?i)(^|[\W_])feat(ure)?s?(\)|\.|$)", file.name))


def _is_note(table: Table) -> bool:
    """One line, one column, or lines of words that are of several lengths."""
    if not table.file.head.strip().count("\n") or (len(table.columns) == 1 and not table.header):
        return True
    lengths = {len(row) for row in table.first_rows}
    uneven = table.separator in " ," and len(lengths) > 1 and max(lengths) > 3 and table.file.suffix != ".csv"
    wordy = not values.mostly_numbers(cell for row in table.first_rows for cell in row)
    return shapes.is_text(table) or (uneven and wordy)


def _likeness(file: File, settings: GraphSettings) -> Likeness | None:
    """None for a note, a cover sheet or anything else that holds no table."""
    try:
        if format_of(file):
            return Likeness.SURELY_EDGES
        table = Table(file, GraphSettings(separator=settings.separator))
        if named_ends(table.sample):
            return Likeness.SURELY_EDGES
        if _is_note(table):
            return None
        if shapes.is_matrix(table, settings):
            return Likeness.PERHAPS_EDGES
    except InputError:
        return None
    if re.search(r"(?i)node|label|vertices", file.name) or names.first(table.columns, "node"):
        return Likeness.SURELY_NODES
    if re.search(r"(?i)edge|link|ties", file.name) or not table.sample.iloc[:, 0].is_unique:
        return Likeness.PERHAPS_EDGES
    return Likeness.PERHAPS_NODES
