"""A graph as its source has it, before any rule is applied."""

from dataclasses import dataclass

import pandas as pd
import polars as pl


@dataclass(frozen=True)
class NodeTable:
    cells: pd.DataFrame  # text or None, indexed by id
    id_column: str | None = None  # None for the nodes that a graph file or another library's graph lists itself


@dataclass(frozen=True)
class RawGraph:
    name: str
    rows: pl.DataFrame  # row, source, target and, if there are weights, weight
    nodes: NodeTable | None = None
    european: bool = False  # a point in a number may mark thousands
    directed: bool = False  # as far as the source says
    ends: tuple[str, str] = ("source", "target")  # what it calls them
    two_mode: bool = False  # it says that sources and targets are different kinds of node
    # edge, a position in `rows`, and time as text; for spells also until, and the share of the edge's weight
    times: pl.DataFrame | None = None
