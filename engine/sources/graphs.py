"""Reading a graph from a file of any supported format."""

from typing import Any

from engine.errors import InputError
from engine.graph import Graph
from engine.progress import Progress, Step, portion, silent
from engine.sources import kinds, names
from engine.sources.convert import network_of
from engine.sources.edge_list import names_its_ends, read_edge_list
from engine.sources.edges import assemble
from engine.sources.files import File, Paths, files_in
from engine.sources.formats import format_of, read_format
from engine.sources.matrix import is_matrix, read_matrix
from engine.sources.report import Report
from engine.sources.settings import GraphSettings
from engine.sources.table import Table


def read_graph(path: Paths, labels: Paths | None = None, *, progress: Progress = silent, **settings: Any) -> Graph:
    """Read an edge list, a matrix or a graph format. `settings` are those of `GraphSettings`.

    `labels` is a node table. It may also lie beside the edges in `path`: a zip, a folder, a workbook or a list.
    """
    chosen, report = GraphSettings.of(**settings), Report()
    file, node_table = edges_and_nodes(files_in(path, chosen.encoding), chosen)
    if labels is not None:
        node_table = kinds.only_file(labels, chosen)
    if name := format_of(file):
        progress(Step(0.1, f"Reading {file.name}"))
        network = network_of(file.name, *read_format(file, name), chosen, report)
    else:
        table = Table(file, chosen)
        if is_matrix(table, chosen):
            network = read_matrix(table, report, portion(progress, 0, 0.6))
        else:
            if not (chosen.source and chosen.target):
                _check_kind(table)
            network = read_edge_list(table, chosen, report, portion(progress, 0, 0.6))
    progress(Step(0.7, "Building the graph"))
    return assemble(network, node_table, chosen, report)


def edges_and_nodes(files: list[File], settings: GraphSettings) -> tuple[File, File | None]:
    if len(files) == 1:
        return files[0], None
    listed = ", ".join(file.name for file in files[:6])
    if len(files) > 2:
        raise InputError(f"There are {len(files)} files here ({listed}). Give one graph, and a node table at most.")
    first, second = (_edge_likeness(file, settings) for file in files)
    if first == second or min(first, second) > 1:
        raise InputError(
            f"It is not clear which of {listed} holds the edges. Give one graph, and a node table at most."
        )
    return (files[0], files[1]) if first > second else (files[1], files[0])


def _edge_likeness(file: File, settings: GraphSettings) -> int:
    if format_of(file) or names_its_ends(table := Table(file, settings)):
        return 2
    named = any(word in file.name.lower() for word in ("node", "label", "vertices"))
    return -1 if named or names.first(table.columns, "node") else int(not table.sample.iloc[:, 0].is_unique)


def _check_kind(table: Table) -> None:
    if (kind := kinds.kind_of_file(table.file, table)) != "graph":
        raise InputError(f"{table.name} holds {kinds.ADVICE[kind]}")
    keys = [names.key(column) for column in table.columns]
    if not names_its_ends(table) and keys[0] in ("id", "node") and names.matching(table.columns[1:2], "label", "name"):
        raise InputError(f"{table.name} looks like a node table. Give it as the labels, together with an edge list.")
