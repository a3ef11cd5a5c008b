"""What the subcommands share: flags made from settings, the graph argument and a progress bar."""

import argparse
import collections
import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

import engine
from engine.clustering.methods import METHODS
from engine.clustering.settings import PRESET_NAMES, RunSettings
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.progress import Progress, Step
from engine.core.settings import Settings, specs
from engine.sources.settings import GraphSettings

_RUN_CLASSES: tuple[type[Settings], ...] = (RunSettings, *(method.settings for method in METHODS.values()))


def add_flags(parser: argparse._ActionsContainer, *classes: type[Settings]) -> None:
    """One flag for each setting. A setting that several classes declare gets one flag."""
    for name, spec in _merged(classes).items():
        kind: dict[str, Any] = (
            {"action": argparse.BooleanOptionalAction}
            if spec.kind is bool
            else {"type": spec.kind, "choices": spec.choices, "metavar": None if spec.choices else "VALUE"}
        )
        default = "" if spec.default is None else f" Default: {spec.default}."
        text = (spec.help + default).replace("%", "%%")
        parser.add_argument("--" + name.replace("_", "-"), default=argparse.SUPPRESS, help=text, **kind)


def given(arguments: argparse.Namespace, *classes: type[Settings]) -> dict[str, Any]:
    """The settings that the user typed."""
    return {name: getattr(arguments, name) for name in _merged(classes) if name in arguments}


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    """The arguments of `engine.cluster`."""
    parser.add_argument(
        "--preset", choices=PRESET_NAMES, help="Start CeeGCN from Shoal's defaults, or from the printed method."
    )
    add_flags(parser, *_RUN_CLASSES)


def run_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    return given(arguments, *_RUN_CLASSES) | {"preset": arguments.preset}


def add_graph_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", type=Path, help="An edge list or another graph file.")
    parser.add_argument("--labels", type=Path, help="A node table with labels, names or attributes.")
    add_flags(parser.add_argument_group("reading the file, where Shoal asks or guesses wrong"), GraphSettings)


def load_graph(arguments: argparse.Namespace) -> Graph:
    return engine.read_graph(arguments.graph, labels=arguments.labels, **given(arguments, GraphSettings))


def protect_inputs(arguments: argparse.Namespace, names: Iterable[str]) -> None:
    """Refuse to write files of these names into `--out` if one of them is an input, or lies in an input folder."""
    inputs = {path.resolve() for path in (arguments.graph, arguments.labels) if path}
    targets = [(arguments.out / name).resolve() for name in names]
    if any(target.exists() and (target in inputs or target.parent in inputs) for target in targets):
        raise InputError("The results would overwrite an input file. Choose another folder with --out.")


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shown only on a terminal."""
    with tqdm(total=1.0, disable=None, leave=False, bar_format="{percentage:3.0f}% {bar:30} {desc}") as bar:

        def show(step: Step) -> None:
            bar.set_description_str(step.message, refresh=False)
            bar.update(step.fraction - bar.n)

        yield show


def _merged(classes: tuple[type[Settings], ...]) -> dict[str, Any]:
    return dict(collections.ChainMap(*map(specs, classes)))  # the first declaration of a name wins
