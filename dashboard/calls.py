"""Small functions that pages hand to workers, which import this module and no other of the dashboard."""

import contextlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import engine
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.drawing import layout
from engine.exports.graph_tables import graph_file
from engine.hierarchy import Hierarchy
from engine.hierarchy.exports import exports
from engine.jobs.sharing import content_key
from engine.results.result import Result


def drawing_of(graph: Graph) -> layout.Drawing:
    """It takes the graph, and not its matrix, so that the pool can tell whether it is public."""
    return layout.drawing(graph.adjacency)


def positions_of(graph: Graph) -> np.ndarray:
    return layout.all_positions(graph.adjacency)


def file_of_graph(graph: Graph, name: str) -> bytes:
    return b"".join(graph_file(graph, name))


def hierarchy_file(name: str, tree: Hierarchy, size: int, curves: pd.DataFrame) -> bytes:
    return exports(tree, size, curves)[name]()


def open_run(path: Path) -> Result:
    """A file may claim any recipe. Links and sharing trust recipes, so it is kept only if it gives this graph."""
    result = engine.load_run(path)
    if result.graph.recipe is None:
        return result
    with contextlib.suppress(InputError):
        if content_key(engine.from_recipe(result.graph.recipe)) == content_key(result.graph):
            return result
    return replace(result, graph=replace(result.graph, recipe=None))
