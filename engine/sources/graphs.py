"""Reading a graph from a file of any supported format."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from engine.core import options
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.interpret import names
from engine.core.interpret.edges import graph_fields, number_edges
from engine.core.interpret.ends import named_ends
from engine.core.interpret.question import ask, quoted
from engine.core.interpret.raw import RawGraph
from engine.core.interpret.report import Report
from engine.core.interpret.tables import raw_graph
from engine.core.progress import Progress, Step, portion, silent
from engine.core.public import takes_settings
from engine.sources import recognise
from engine.sources.features import add_feature_columns, add_features
from engine.sources.files.file import File
from engine.sources.files.listing import Paths, files_in, only_file
from engine.sources.graph_files import adjacency_list
from engine.sources.graph_files.formats import format_of, read_format
from engine.sources.roles import edge_file, graph_roles, node_file
from engine.sources.settings import GraphSettings
from engine.sources.tables import shapes
from engine.sources.tables.edge_list import read_edge_list
from engine.sources.tables.matrix import read_matrix
from engine.sources.tables.node_table import read_node_table
from engine.sources.tables.table import Table


@takes_settings(GraphSettings)
def read_graph(
    path: Paths,
    labels: Paths | None = None,
    *,
    features: Any = None,
    feature_columns: Sequence[str] | None = None,
    progress: Progress = silent,
    **settings: "Unpack[options.ReadGraph]",
) -> Graph:
    """Read an edge list, a matrix or a graph file. What the file leaves in doubt is raised as a `Question`.

    Parameters
    ----------
    path : path or list of paths
        A file, or a zip, folder, workbook or list in which a node table and a features file may lie beside the edges.
    labels : path, optional
        A node table: a column of ids, and any of names, labels and other columns.
    features : path or matrix, optional
        A table with a column of ids; or a matrix (.npz, .npy, .mtx, .mat) whose rows follow the node table's, or if
        there is none the graph's `ids`.
    feature_columns : list of str, optional
        Columns of the nodes to use as features. None is used unless it is named here.
    progress : callable, optional
        Called with each step of the work.

    Returns
    -------
    Graph
        Its `notes` say which columns were used, and its `report` what was dropped or merged.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("ties.csv").write_text("source,target,weight\\na,b,2\\nb,c,1\\n")
    >>> _ = Path("people.csv").write_text("node,team,age\\na,red,31\\nb,red,45\\nc,blue,28\\n")
    >>> graph = engine.read_graph("ties.csv", labels="people.csv", feature_columns=["age"])
    >>> graph.n_edges, list(graph.labels)
    (2, ['red', 'red', 'blue'])
    """
    chosen, report = GraphSettings.of(**settings), Report()
    files = files_in(path, chosen.encoding)
    if len(files) > 1 and not (chosen.part or chosen.two_mode) and recognise.kind_of(files, chosen) == "movielens":
        raise InputError(f"These files hold {recognise.ADVICE['movielens']}")
    roles = graph_roles(files, chosen)
    file = edge_file(roles)
    nodes = node_file(roles) if labels is None else only_file(labels, None, "labels")
    beside = roles.features[0] if features is None and len(roles.features) == 1 else None
    unread = [other.name for other in files if other not in (file, nodes, beside)]
    report.add_names("Files or sheets not read", unread)
    if unread:
        report.note(f"The edges are from {quoted(file.name)}; {quoted(unread[0])} was not read.")
    raw = _raw_graph(file, chosen, report, portion(progress, 0, 0.6))
    progress(Step(0.7, "Building the graph"))
    edges = number_edges(raw, chosen, report)
    table = read_node_table(nodes, edges.ids, chosen, report) if nodes else None
    graph = Graph(**graph_fields(edges, table, chosen, report))
    if features is not None:
        progress(Step(0.9, "Reading the features"))
        graph = add_features(graph, features, table, chosen, report)
    elif beside:
        try:
            graph = add_features(graph, beside, table, chosen, report)
        except InputError as fault:  # nobody asked for them, so the graph is still read
            report.note(f"{beside.name} was not used as features. {fault}")
    return add_feature_columns(replace(graph, **report.parts()), feature_columns)


def _raw_graph(file: File, settings: GraphSettings, report: Report, progress: Progress) -> RawGraph:
    if format := adjacency_list.FORMAT if settings.adjacency_list else format_of(file):
        progress(Step(0.1, f"Reading {file.name}"))
        return raw_graph(file.name, read_format(file, format, settings.layer), settings, report, by_name_only=True)
    table = Table(file, settings)
    if not (settings.matrix or settings.source or settings.target or settings.two_mode):
        _check_kind(table)
    if shapes.is_matrix(table, settings):
        return read_matrix(table, settings, report, progress)
    if not (settings.source or settings.target or settings.separator):
        _check_is_edge_list(table, settings)
    return read_edge_list(table, settings, report, progress)


def _check_kind(table: Table) -> None:
    if (kind := recognise.kind_of_table(table)) != "graph":
        raise InputError(f"{table.name} holds {recognise.ADVICE[kind]}")
    starts_with_ids = names.key(table.columns[0]) in ("id", "node")
    if starts_with_ids and names.matching(table.columns[1:2], "label", "name") and not named_ends(table.sample):
        raise InputError(f"{table.name} looks like a node table. Give it as the labels, together with an edge list.")


def _check_is_edge_list(table: Table, settings: GraphSettings) -> None:
    if shapes.is_text(table):
        start = quoted(table.file.head.strip().partition("\n")[0])
        raise InputError(
            f"{table.name} looks like text, not a graph: it starts {start}. If a download failed, fetch it again. "
            "If it is an edge list, give it a header or set separator."
        )
    if settings.adjacency_list is None and shapes.lists_neighbours(table):
        answers = {True: "Each line is a node and its neighbours", False: "Each line is one edge"}
        raise ask(f"The lines of {table.name} are of several lengths.", "adjacency_list", answers)
    if settings.adjacency_list is None and shapes.is_ragged(table):
        raise InputError(
            f"The lines of {table.name} are of many lengths, as no edge list's are. If it is a METIS graph or half a "
            "matrix, save it as an edge list. If each line is a node and its neighbours, set adjacency_list."
        )
