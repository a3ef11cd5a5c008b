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


def add_flags(parser: argparse._ActionsContainer, *classes: type[Settings], but: str | None = None) -> None:
    """One flag for each setting. A setting that several classes declare gets one flag."""
    for name, spec in _merged(classes).items():
        if name == but:
            continue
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
    add_flags(parser, *_RUN_CLASSES, but="features")
    start = _merged(_RUN_CLASSES)["features"]
    add_feature_flags(
        parser, f" The words {' and '.join(start.choices)} are the method's setting instead: {start.help}"
    )


def add_feature_flags(parser: argparse.ArgumentParser, more_help: str = "") -> None:
    parser.add_argument(
        "--features",
        action=_FeatureFileOrSetting,
        default=argparse.SUPPRESS,
        metavar="FILE",
        help="Node features: a table with ids, or a matrix (.npz, .npy, .mtx) in the node table's order." + more_help,
    )
    parser.add_argument("--feature-columns", nargs="+", metavar="COLUMN", help="Node columns to use as features.")


class _FeatureFileOrSetting(argparse.Action):
    def __call__(self, parser: Any, arguments: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        if value in _merged(_RUN_CLASSES)["features"].choices:
            arguments.features = value
        else:
            arguments.feature_file = Path(value)


def run_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    return given(arguments, *_RUN_CLASSES) | {"preset": arguments.preset}


def add_graph_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("graph", type=Path, help="An edge list, or any other file that `shoal build` takes.")
    parser.add_argument("--labels", type=Path, help="A node table with labels, names or attributes.")
    add_flags(parser.add_argument_group("reading the file, where Shoal asks or guesses wrong"), GraphSettings)


def node_arguments(arguments: argparse.Namespace) -> dict[str, Any]:
    """The labels and the features, as `build_graph` takes them."""
    given = vars(arguments)
    return {
        "labels": given["labels"],
        "features": given.get("feature_file"),
        "feature_columns": given.get("feature_columns"),
    }


def load_graph(arguments: argparse.Namespace) -> Graph:
    """Read it, and say how."""
    graph = engine.build_graph(arguments.graph, **node_arguments(arguments), **given(arguments, GraphSettings))
    print_reading(graph)
    return graph


def print_reading(graph: Graph) -> None:
    """What was dropped or merged, and what was guessed."""
    for what, count, examples in () if graph.report is None else graph.report.itertuples(index=False):
        print(f"{count:>13,}  {what}" + (f" ({examples})" if examples else ""))
    for note in graph.notes:
        print(note, flush=True)


def protect_inputs(arguments: argparse.Namespace, names: Iterable[str]) -> None:
    """Refuse to write files of these names into `--out` if one of them is an input, or lies in an input folder."""
    inputs = {
        path.resolve() for path in (arguments.graph, arguments.labels, vars(arguments).get("feature_file")) if path
    }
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
