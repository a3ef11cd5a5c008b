"""Shoal's engine: everything that computes. Names load on first use, so importing this is quick."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.clustering import cluster
    from engine.errors import InputError
    from engine.graph import Graph
    from engine.hierarchy import coarsen
    from engine.sources import add_noise, build_movielens_graph, build_vessel_graph, example_graph, read_graph

_HOMES = {
    "Graph": "graph",
    "InputError": "errors",
    "add_noise": "sources",
    "build_movielens_graph": "sources",
    "build_vessel_graph": "sources",
    "cluster": "clustering",
    "coarsen": "hierarchy",
    "example_graph": "sources",
    "read_graph": "sources",
}

__all__ = [
    "Graph",
    "InputError",
    "add_noise",
    "build_movielens_graph",
    "build_vessel_graph",
    "cluster",
    "coarsen",
    "example_graph",
    "read_graph",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(importlib.import_module(f"engine.{_HOMES[name]}"), name)
