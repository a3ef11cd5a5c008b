"""The table of the kinds of data that make a graph. Their captions and settings are in `settings`, which loads fast."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.core.graph import Graph
from engine.core.interpret import names
from engine.core.interpret.ends import choose_ends
from engine.core.interpret.question import Question
from engine.core.settings import Settings, specs
from engine.sources import recognise
from engine.sources.files.file import File
from engine.sources.graph_files.formats import format_of
from engine.sources.graphs import read_graph
from engine.sources.knn import build_knn_graph
from engine.sources.movielens.build import build_movielens_graph, rating_columns, ratings_and_movies
from engine.sources.roles import Roles, graph_roles
from engine.sources.settings import GraphSettings, MovieLensSettings, TableSettings, VesselSettings
from engine.sources.tables import shapes
from engine.sources.tables.edge_list import edge_columns
from engine.sources.tables.table import Table
from engine.sources.vessels import nmea
from engine.sources.vessels.build import build_vessel_graph, positions_and_labels
from engine.sources.vessels.columns import guess_columns


@dataclass(frozen=True)
class Kind:
    build: Callable[..., Graph]
    roles: Callable[[list[File], Any], Roles]  # what each file is for
    columns: Callable[[Table, Any], dict[str, str]]  # the main table's, by setting
    telling_settings: tuple[str, ...] = ()  # a user who gives one of these means this kind


def kind_of(files: list[File], settings: Mapping[str, Any]) -> str:
    for name, kind in BUILDERS.items():
        if any(settings.get(setting) is not None for setting in kind.telling_settings):
            return name
    return recognise.kind_of(files, known_settings(TableSettings, settings))


def known_settings(declared: type[Settings], settings: Mapping[str, Any]) -> Any:
    return declared(**{name: value for name, value in settings.items() if name in specs(declared)})


def main_table(file: File, settings: TableSettings) -> Table | None:
    if format_of(file):
        return None
    return Table(nmea.as_table(file) if nmea.is_nmea(file) else file, settings)


def _edge_columns(table: Table, settings: GraphSettings) -> dict[str, str]:
    if shapes.is_matrix(table, settings):
        return {}
    try:
        return edge_columns(table, replace(settings, distances=False))
    except Question:  # the ends may be known though the weight is not
        return dict(zip(("source", "target"), choose_ends(table.sample, settings), strict=True))


def _measurement_roles(files: list[File], _: Settings) -> Roles:
    nodes = [file for file in files[1:] if "label" in names.key(file.name)]
    return Roles([file for file in files if file not in nodes], nodes)


def _vessel_roles(files: list[File], settings: VesselSettings) -> Roles:
    _, labels = positions_and_labels(files, settings)
    return Roles([file for file in files if file is not labels], [labels] if labels else [])


def _vessel_columns(table: Table, settings: VesselSettings) -> dict[str, str]:
    return guess_columns(table, replace(settings, label_column=None, name_column=None))


def _movielens_roles(files: list[File], settings: MovieLensSettings) -> Roles:
    return Roles([file for file in ratings_and_movies(files, settings) if file])


BUILDERS = {
    "graph": Kind(read_graph, graph_roles, _edge_columns, ("source", "target", "matrix", "two_mode", "adjacency_list")),
    "measurements": Kind(build_knn_graph, _measurement_roles, lambda *_: {}, ("neighbours",)),
    "vessels": Kind(build_vessel_graph, _vessel_roles, _vessel_columns, ("lat", "lon")),
    "movielens": Kind(build_movielens_graph, _movielens_roles, lambda table, _: rating_columns(table)),
}
