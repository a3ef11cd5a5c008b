"""`shoal build`: turn any source into an edge list and a node table, and say how it was read."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from engine.cli import common
from engine.core import safe_csv
from engine.core.errors import InputError
from engine.exports.whole_files import write_together
from engine.sources.any_source import build_graph
from engine.sources.settings import KINDS, SETTINGS

ROWS_AT_ONCE = 1_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, help="Files, zips or folders: a graph, AIS or MovieLens.")
    parser.add_argument("--out", type=Path, required=True, help="The folder for edges.csv, nodes.csv and report.csv.")
    parser.add_argument("--force", action="store_true", help="Replace those files if they are there.")
    parser.add_argument("--kind", choices=KINDS, help="What the files hold. Default: told from their content.")
    parser.add_argument("--labels", type=Path, help="A node table with labels, names or attributes.")
    common.add_flags(parser, *SETTINGS.values())


def run(arguments: argparse.Namespace) -> None:
    paths = [arguments.out / name for name in ("edges.csv", "nodes.csv", "report.csv")]
    for path in paths:
        if path.exists() and not arguments.force:
            raise InputError(f"{path} is already there. Choose another folder with --out, or replace it with --force.")
    settings = common.given(arguments, *SETTINGS.values())
    with common.progress_bar() as progress:
        graph = build_graph(arguments.files, arguments.kind, labels=arguments.labels, progress=progress, **settings)
    assert graph.report is not None
    tables = (*graph.to_pandas(), graph.report)
    write_together(arguments.out, ((path.name, _in_pieces(table)) for path, table in zip(paths, tables, strict=True)))
    for what, count, examples in graph.report.itertuples(index=False):
        print(f"{count:>13,}  {what}" + (f" ({examples})" if examples else ""))
    print(*graph.notes, f"Wrote {graph.n_nodes:,} nodes and {graph.n_edges:,} edges to {arguments.out}.", sep="\n")


def _in_pieces(table: pd.DataFrame) -> Iterator[bytes]:
    for start in range(0, max(len(table), 1), ROWS_AT_ONCE):
        text = safe_csv.to_csv(table[start : start + ROWS_AT_ONCE])
        yield text.partition(b"\n")[2] if start else text
