"""`shoal sweep`: run a grid of settings. Run again with the same --out, it picks up where it stopped."""

import argparse
import contextlib
from pathlib import Path

from engine.cli import common
from engine.core.safe_csv import to_csv
from engine.evidence.grid import AXES, parse_values
from engine.evidence.sweeps import local_workers, sweep
from engine.evidence.trials import RepeatSettings
from engine.exports.whole_files import whole_file
from engine.jobs import Executor
from engine.jobs.dask_cluster import DaskCluster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_graph_arguments(parser)
    parser.add_argument(
        "--vary",
        action="append",
        required=True,
        metavar="NAME[=VALUES]",
        help=f"One of {', '.join(AXES)}, as in alpha=1.2,1.5. "
        "Without values: the paper's grid, where it has one. May be repeated.",
    )
    parser.add_argument("--out", type=Path, default=Path("sweep"), help="The folder to write to. Default: sweep.")
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--workers",
        type=int,
        choices=range(1, 257),
        metavar="COUNT",
        help="Local processes. Default: one for four cores.",
    )
    where.add_argument("--dask", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    common.add_flags(parser, RepeatSettings)
    common.add_run_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    common.protect_inputs(arguments, ["runs.csv"])
    grid = {name: parse_values(name, text) for name, _, text in (given.partition("=") for given in arguments.vary)}
    graph, settings = (
        common.load_graph(arguments),
        common.run_settings(arguments) | common.given(arguments, RepeatSettings),
    )
    arguments.out.mkdir(parents=True, exist_ok=True)
    executor: Executor = DaskCluster(arguments.dask) if arguments.dask else local_workers(arguments.workers)
    with contextlib.closing(executor), common.progress_bar() as progress:
        done = sweep(
            graph, grid, executor=executor, journal=arguments.out / "journal.jsonl", progress=progress, **settings
        )
    with whole_file(arguments.out / "runs.csv") as file:
        file.write(to_csv(done.runs))
    means = done.scored.groupby(list(grid)).mean().filter(["evidence", "modularity", "ami", "ari"])
    print(means.round(3).reset_index().to_string(index=False))
    for error, count in done.runs["error"].value_counts().drop("", errors="ignore").items():
        print(f"Failed runs: {count}. {error}")
    counts = sorted(set(done.scored["clusters"]))
    print(f"Clusters found: {', '.join(f'{count:g}' for count in counts)}. {done.verdict}")
    print(f"Written to {arguments.out}")
