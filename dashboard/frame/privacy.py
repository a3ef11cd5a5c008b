"""Which calls may run once for everybody: those into which nothing of one user's goes."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from dashboard.frame import titles
from dashboard.storage.library import Library
from engine.core.graph import Graph
from engine.core.settings import Settings
from engine.jobs import Call
from engine.results.result import Result
from engine.sources.builtin.examples import EXAMPLES


def is_public(call: Call, shared: Library) -> bool:
    """Whatever is not known to be public is private. So is an array, unless it is of a public graph beside it."""
    has_graph = has_array = False
    for value in _arguments([call.args, call.kwargs]):
        if isinstance(value, Result) and any(value.cluster_names.values()):
            return False
        graph = getattr(value, "graph", value)
        if isinstance(graph, Graph) and _is_public_graph(graph, shared):
            has_graph = True
        elif isinstance(value, np.ndarray):
            has_array = True
        elif not isinstance(value, str | int | float | np.number | Settings | None):
            return False
    return has_graph or not has_array


def _is_public_graph(graph: Graph, shared: Library) -> bool:
    if (
        graph.is_built_in
        and graph.recipe
        and titles.without_noise(graph.title) == EXAMPLES[graph.recipe["example"]].title
    ):
        return True
    return bool(shared.graphs()) and shared.find_graph(graph) is not None


def _arguments(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _arguments(part)
    else:
        yield value
