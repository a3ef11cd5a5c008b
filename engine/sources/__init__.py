"""Everything that makes a Graph: files, vessel tracks, ratings and generators.

Names load on first use, so that importing a settings module from here does not load the readers' libraries.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.sources.examples import example_graph, from_recipe
    from engine.sources.graphs import read_graph
    from engine.sources.movielens import build_movielens_graph
    from engine.sources.noise import add_noise
    from engine.sources.vessels.build import build_vessel_graph

_HOMES = {
    "add_noise": "noise",
    "build_movielens_graph": "movielens",
    "build_vessel_graph": "vessels.build",
    "example_graph": "examples",
    "from_recipe": "examples",
    "read_graph": "graphs",
}

__all__ = ["add_noise", "build_movielens_graph", "build_vessel_graph", "example_graph", "from_recipe", "read_graph"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
