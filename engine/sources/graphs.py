"""Reading a graph from a file of any supported format."""

from typing import Any

from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.interpret import names
from engine.core.interpret.question import ask, quoted
from engine.core.interpret.report import Report
from engine.core.progress import Progress, Step, portion, silent
from engine.sources import kinds
from engine.sources.convert import network_of
from engine.sources.edges import assemble
from engine.sources.files import File, Paths, files_in
from engine.sources.graph_files.formats import format_of, read_format
from engine.sources.settings import GraphSettings
from engine.sources.tables.edge_list import names_its_ends, read_edge_list
from engine.sources.tables.matrix import is_matrix, read_matrix
from engine.sources.tables.table import Table


def read_graph(path: Paths, labels: Paths | None = None, *, progress: Progress = silent, **settings: Any) -> Graph:
    """Read an edge list, a matrix or a graph format. `settings` are those of `GraphSettings`.

    `labels` is a node table. It may also lie beside the edges in `path`: a zip, a folder, a workbook or a list.
    """
    chosen, report = GraphSettings.of(**settings), Report()
    files = files_in(path, chosen.encoding)
    file, node_table = edges_and_nodes(files, chosen)
    unread = [other.name for other in files if other not in (file, node_table)]
    report.add("Files or sheets not read", len(unread), map(quoted, unread))
    if labels is not None:
        node_table = kinds.only_file(labels, chosen)
    if name := format_of(file):
        progress(Step(0.1, f"Reading {file.name}"))
        network = network_of(file.name, *read_format(file, name), chosen, report)
    else:
        table = Table(file, chosen)
        if not (chosen.matrix or (chosen.source and chosen.target)):
            _check_kind(table)
        if is_matrix(table, chosen):
            network = read_matrix(table, chosen, report, portion(progress, 0, 0.6))
        else:
            network = read_edge_list(table, chosen, report, portion(progress, 0, 0.6))
    progress(Step(0.7, "Building the graph"))
    return assemble(network, node_table, chosen, report)


def edges_and_nodes(files: list[File], settings: GraphSettings) -> tuple[File, File | None]:
    """The file that holds the edges, and the node table beside it if there is one."""
    if len(files) == 1:
        return files[0], None
    if any(kinds.RATINGS_FILE.match(file.name) for file in files):
        raise InputError(f"These files hold {kinds.ADVICE['movielens']}")
    likeness = {file: rank for file in files if (rank := _edge_likeness(file, settings)) is not None}
    best = [file for file in likeness if likeness[file] == max(likeness.values())]
    if settings.part:
        best = [file for file in files if file.name == settings.part]
    if len(best) != 1:
        raise ask(
            f"There are {len(files)} files or sheets, and one must be the edges.", "part", [file.name for file in files]
        )
    pair = len(likeness) == 2 and not settings.part
    others = [file for file, rank in likeness.items() if file is not best[0] and rank <= (0 if pair else -1)]
    return best[0], others[0] if len(others) == 1 else None


def _edge_likeness(file: File, settings: GraphSettings) -> int | None:
    """From 2, surely edges, to -1, surely a node table. None for a note or a cover sheet."""
    if format_of(file):
        return 2
    table = Table(file, settings) if file.head.strip().count("\n") else None
    if table is None or (len(table.columns) == 1 and not table.header):
        return None
    if names_its_ends(table):
        return 2
    named = any(word in file.name.lower() for word in ("node", "label", "vertices"))
    if is_matrix(table, settings):
        return 1
    return -1 if named or names.first(table.columns, "node") else int(not table.sample.iloc[:, 0].is_unique)


def _check_kind(table: Table) -> None:
    if (kind := kinds.kind_of_file(table.file, table)) != "graph":
        raise InputError(f"{table.name} holds {kinds.ADVICE[kind]}")
    keys = [names.key(column) for column in table.columns]
    if not names_its_ends(table) and keys[0] in ("id", "node") and names.matching(table.columns[1:2], "label", "name"):
        raise InputError(f"{table.name} looks like a node table. Give it as the labels, together with an edge list.")
