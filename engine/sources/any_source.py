"""The graph of files of whatever kind. The readers load on first use, so that a page can import this quickly."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from engine.core import options
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.progress import Progress, silent
from engine.core.public import takes_settings
from engine.core.settings import refuse_unknown, specs
from engine.sources.settings import KINDS, SETTINGS


@takes_settings(**SETTINGS)
def build_graph(
    paths: Any,
    kind: str | None = None,
    *,
    labels: Any = None,
    features: Any = None,
    feature_columns: Sequence[str] | None = None,
    progress: Progress = silent,
    **settings: "Unpack[options.BuildGraph]",
) -> Graph:
    """Make a graph of any kind of file, as `shoal build` and the Data page do.

    Parameters
    ----------
    paths : path or list of paths
        Files, zips or folders, which are read together.
    kind : {"graph", "measurements", "vessels", "movielens"}, optional
        What they hold. By default it is told from their content.
    labels : path, optional
        A node table.
    features : path or matrix, optional
        Node features, as for `read_graph`. Rows without ids follow the node table's where the files hold a graph, and
        otherwise the graph's `ids`.
    feature_columns : list of str, optional
        Columns of the nodes to use as features. None is used unless it is named here.
    progress : callable, optional
        Called with each step of the work.

    Returns
    -------
    Graph
        That of `read_graph`, `build_knn_graph`, `build_vessel_graph` or `build_movielens_graph`.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("loans.csv").write_text("user_id,book_id\\n1,1\\n1,2\\n2,2\\n2,3\\n")
    >>> engine.build_graph("loans.csv", two_mode="target").to_pandas()[0]
      source target  weight
    0      1      2     1.0
    1      2      3     1.0
    """
    from engine.core.interpret.report import Report
    from engine.sources.features import add_feature_columns, add_features
    from engine.sources.files.listing import files_in
    from engine.sources.kinds import BUILDERS, kind_of, known_settings
    from engine.sources.settings import LabelledSettings

    refuse_unknown(settings, [name for declared in SETTINGS.values() for name in specs(declared)])
    reading = known_settings(LabelledSettings, settings)
    kind = kind or kind_of(files_in(paths, reading.encoding), settings)
    if kind not in KINDS:
        raise InputError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}.")
    given: dict[str, Any] = {**settings} if labels is None else {**settings, "labels": labels}
    allowed = {*specs(SETTINGS[kind]), *(["labels"] if issubclass(SETTINGS[kind], LabelledSettings) else [])}
    for name in given.keys() - allowed:
        raise InputError(f"These files are of the kind {kind}, which has no setting {name}.")
    build = BUILDERS[kind].build
    if kind == "graph":
        return build(paths, features=features, feature_columns=feature_columns, progress=progress, **given)
    graph = build(paths, progress=progress, **given)
    if features is not None:
        report = Report.of(graph.report, graph.notes)
        graph = replace(add_features(graph, features, None, reading, report), **report.parts())
    return add_feature_columns(graph, feature_columns)
