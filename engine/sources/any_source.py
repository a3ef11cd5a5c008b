"""Files of whatever kind: a look at how they would be read, and their graph."""

import contextlib
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from engine import sources
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.progress import Progress, silent
from engine.core.settings import Settings, specs
from engine.sources.settings import SETTINGS, TableSettings

PREVIEW_ROWS = 4
PREVIEW_COLUMNS = 60


@dataclass(frozen=True)
class Preview:
    kind: str  # one of `KINDS`
    rows: pd.DataFrame | None = None  # the first ones, as text; None if the file is not a table
    roles: dict[str, str] = field(default_factory=dict)  # setting -> the column that it stands at
    label_options: tuple[str, ...] = ()


def build_graph(paths: Any, kind: str | None = None, *, progress: Progress = silent, **settings: Any) -> Graph:
    """Hand the files to the builder of their kind, which is told from their content unless given."""
    labels = settings.pop("labels", None)
    kind = kind or _files_and_kind(paths, None, settings)[1]
    foreign = [name for name in settings if name not in specs(SETTINGS[kind])]
    if foreign or (labels and kind == "movielens"):
        raise InputError(f"These files are of the kind {kind}, which has no setting {[*foreign, 'labels'][0]}.")
    if kind == "movielens":
        return sources.build_movielens_graph(paths, progress=progress, **settings)
    builder: Any = sources.read_graph if kind == "graph" else sources.build_vessel_graph
    return builder(paths, labels=labels, progress=progress, **settings)


def preview(paths: Any, kind: str | None = None, **settings: Any) -> Preview:
    """Reads only the start of each file. What the builder would ask for or refuse is left out, for it to say."""
    try:
        files, kind = _files_and_kind(paths, kind, settings)
        return _preview(files, kind, _known(SETTINGS[kind], settings))
    except InputError:
        return Preview(kind or "graph")


def _preview(files: list[Any], kind: str, chosen: Any) -> Preview:
    # The readers load here, in the worker, so that a page can import this module without them.
    from engine.sources import edges, graphs
    from engine.sources.graph_files import formats
    from engine.sources.movielens import build as movielens
    from engine.sources.tables import edge_list, matrix
    from engine.sources.tables.table import Table
    from engine.sources.vessels import build, columns

    roles: dict[str, str] = {}
    if kind == "movielens":
        table, nodes = Table(movielens.ratings_and_movies(files, chosen)[0], chosen), None
        roles = movielens.rating_columns(table)
    elif kind == "vessels":
        (table, *_), nodes = build.positions_and_labels(files, chosen)
        roles = columns.guess_columns(table, replace(chosen, label_column=None))
    else:
        file, nodes = graphs.edges_and_nodes(files, chosen)
        if formats.format_of(file):
            return Preview(kind)
        table = Table(file, chosen)
        with contextlib.suppress(InputError):
            if not matrix.is_matrix(table, chosen):
                roles = dict(zip(("source", "target"), edges.choose_ends(table.sample, chosen), strict=True))
                roles = edge_list.edge_columns(table, replace(chosen, distances=False))
    labelling = Table(nodes, TableSettings(encoding=chosen.encoding)).columns[1:] if nodes else []
    options = labelling or (table.columns if kind == "vessels" else [])
    return Preview(kind, table.sample.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS], roles, tuple(options))


def _files_and_kind(paths: Any, kind: str | None, settings: dict[str, Any]) -> tuple[list[Any], str]:
    from engine.sources.files import files_in
    from engine.sources.kinds import kind_of

    reading: Any = _known(TableSettings, settings)
    files = files_in(paths, reading.encoding)
    return files, kind or ("vessels" if {"lat", "lon"} <= settings.keys() else kind_of(files, reading))


def _known(kind: type[Settings], settings: dict[str, Any]) -> Settings:
    return kind(**{name: value for name, value in settings.items() if name in specs(kind)})
