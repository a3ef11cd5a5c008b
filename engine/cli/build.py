"""`shoal build`: turn any source into an edge list and a node table, and say how it was read."""

import argparse
from pathlib import Path

from engine.cli import common
from engine.core.errors import InputError
from engine.exports.graph_tables import EDGES, FEATURES, NODES, csv_pieces, file_names, graph_file
from engine.exports.whole_files import write_together
from engine.sources.any_source import build_graph
from engine.sources.settings import KINDS, SETTINGS

REPORT = "report.csv"
TABLES = (EDGES, NODES, REPORT)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, help="Files, zips or folders: a graph, measurements, AIS or MovieLens."
    )
    parser.add_argument(
        "--out", type=Path, required=True, help=f"The folder for {', '.join(TABLES)} and any {FEATURES}."
    )
    parser.add_argument("--force", action="store_true", help="Replace those files if they are there.")
    parser.add_argument("--kind", choices=KINDS, help="What the files hold. Default: told from their content.")
    parser.add_argument("--labels", type=Path, help="A node table with labels, names or attributes.")
    common.add_feature_flags(parser)
    common.add_flags(parser, *SETTINGS.values())


def run(arguments: argparse.Namespace) -> None:
    for path in (arguments.out / name for name in (*TABLES, FEATURES)):
        if path.exists() and not arguments.force:
            raise InputError(f"{path} is already there. Choose another folder with --out, or replace it with --force.")
    if "features" in arguments:
        raise InputError(f"--features takes a file. For one called {arguments.features}, write ./{arguments.features}.")
    settings = common.node_arguments(arguments) | common.given(arguments, *SETTINGS.values())
    with common.progress_bar() as progress:
        graph = build_graph(arguments.files, arguments.kind, progress=progress, **settings)
    files = {name: graph_file(graph, name) for name in file_names(graph)} | {REPORT: csv_pieces(graph.report)}
    write_together(arguments.out, files.items())
    common.print_reading(graph)
    print(f"Wrote {graph.n_nodes:,} nodes and {graph.n_edges:,} edges to {arguments.out}.")
    if graph.feature_columns:
        print("The feature columns are in nodes.csv. Name them again with --feature-columns when you cluster.")
    if graph.features is None and (arguments.out / FEATURES).exists():
        print(f"Left there from an earlier build, and not of this graph: {FEATURES}")
