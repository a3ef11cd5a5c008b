"""What a clustering method is given, and what it gives back. Labels are in neither."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.errors import InputError
from engine.core.graph import Graph, induced

PIECE_OF_A_CLUSTER = 0.25  # a component smaller than this share of an average cluster is a small piece
PIECE_OF_THE_LARGEST = 0.1  # the same while K is unknown, as a share of the largest component
MAX_COMPONENTS = 32  # while K is unknown


@dataclass(frozen=True)
class Problem:
    adjacency: sparse.csr_array  # of the whole graph
    main: np.ndarray  # the nodes to divide among the K clusters: all but isolated ones and small pieces
    components: np.ndarray  # of the main nodes, numbered from 0; never more than K
    k: int
    seed: int
    attributes: pd.DataFrame | None  # numeric columns, of the main nodes

    @classmethod
    def of(cls, graph: Graph, k: int | None, seed: int) -> "Problem":
        """While K is unknown, `k` is the least that it can be."""
        if graph.n_edges == 0:
            raise InputError("The graph has no edges, so there is nothing to cluster.")
        sizes = np.bincount(graph.components[graph.degrees > 0])
        if k is None:
            count = k = min(int((sizes >= PIECE_OF_THE_LARGEST * sizes[0]).sum()), MAX_COMPONENTS)
        elif k > sizes.sum():
            raise InputError(f"k is {k:,}, but only {sizes.sum():,} nodes have an edge.")
        else:
            large = int((sizes >= PIECE_OF_A_CLUSTER * sizes.sum() / k).sum())
            count = max(min(large, k), int(np.searchsorted(sizes.cumsum(), k)) + 1)
        main = np.flatnonzero(graph.components < count)
        numeric = None if graph.attributes is None else graph.attributes.select_dtypes(["number", "bool"]).iloc[main]
        return cls(
            graph.adjacency,
            main,
            graph.components[main],
            k,
            seed,
            None if numeric is None or numeric.empty else numeric,
        )

    @cached_property
    def is_main(self) -> np.ndarray:
        return self.spread(np.ones(len(self.main), dtype=bool))

    def within(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """The part of a whole-graph matrix that lies among the main nodes."""
        return induced(matrix, self.main)

    def spread(self, rows: np.ndarray) -> np.ndarray:
        """From one row a main node to one row a node; the others get zeros."""
        if len(self.main) == self.adjacency.shape[0]:
            return rows
        whole = np.zeros((self.adjacency.shape[0], *rows.shape[1:]), rows.dtype)
        whole[self.main] = rows
        return whole


@dataclass(frozen=True)
class Contraction:
    cores: np.ndarray  # nodes, in the order they were chosen
    importance: np.ndarray  # each node's best personalised PageRank
    kept: np.ndarray  # true for the nodes of the subgraph
    threshold: float
    edges_kept: float  # as a share of all edges
    core_spread: float  # mean distance between two cores; an edge of mean weight is 1 long


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Found:
    """Arrays have one row a node, or one an edge, of the whole graph. A method fills the parts that it has."""

    clusters: np.ndarray
    memberships: np.ndarray | None = None  # (nodes, K)
    embedding: np.ndarray | None = None
    attention: np.ndarray | None = None  # the mean of an edge's two directions
    noise_score: np.ndarray | None = None
    contraction: Contraction | None = None
    history: pd.DataFrame | None = None  # losses by epoch
    model: dict[str, np.ndarray] | None = None
    scores: dict[str, float] = field(default_factory=dict)
    device: str = "cpu"
