"""Planting random edges, to see whether a method finds them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from engine.core import limits
from engine.core.errors import InputError
from engine.core.graph import Graph, as_graph, edges_of
from engine.core.settings import Settings, seed_setting, setting


@dataclass(frozen=True)
class NoiseSettings(Settings, link="noise"):
    rate: float = setting(
        0.0, "Noise rate", "Random edges to add, as a share of the edges there are.", low=0, high=1, step=0.05
    )
    seed: int = seed_setting()


def add_noise(graph: Graph, rate: float, seed: int = 0) -> Graph:
    """Add edges between random unlinked pairs, with weights drawn from the existing ones.

    They take the place of any noise added before, so a rate of 0 gives back the clean graph.

    Parameters
    ----------
    graph : Graph
        Or a graph of another library, as `engine.cluster` takes.
    rate : float
        How many edges to add, as a share of those there are: from 0 to 1.
    seed : int, default 0
        The same seed adds the same edges.

    Returns
    -------
    Graph
        The same nodes, labels and features. `planted_noise` marks the added edges.

    Examples
    --------
    >>> noisy = engine.add_noise(engine.example_graph("karate"), rate=0.5)
    >>> noisy.n_edges, int(noisy.planted_noise.sum())
    (117, 39)
    """
    graph = as_graph(graph)
    settings, size = NoiseSettings(rate, seed), graph.n_nodes
    real = slice(None) if graph.planted_noise is None else ~graph.planted_noise
    source, target, weight = (column[real] for column in graph.edges)
    count = round(settings.rate * len(weight))
    free = size * (size - 1) // 2 - len(weight)
    if count > free:
        raise InputError(f"That rate needs {count:,} unlinked pairs, and this graph has {free:,}. Lower the rate.")
    limits.MAX_EDGES.check(len(weight) + count, "Lower the rate.")

    # Number all pairs in the order of `edges`, draw ranks among the free ones, and step over those that are taken.
    rows = np.arange(size, dtype=np.int64)
    first_of_row = rows * (2 * size - rows - 1) // 2
    taken = first_of_row[source] + target - source - 1
    random = np.random.default_rng(settings.seed)
    ranks = np.sort(random.choice(free, count, replace=False))
    added = ranks + np.searchsorted(taken - np.arange(len(taken)), ranks, side="right")
    row = np.searchsorted(first_of_row, added, side="right") - 1

    pairs = np.r_[source, row].astype(np.int32), np.r_[target, added - first_of_row[row] + row + 1].astype(np.int32)
    upper = sparse.csr_array((np.r_[weight, random.choice(weight, count)], pairs), shape=(size, size))
    adjacency = upper + upper.T
    edges = edges_of(adjacency)
    planted = np.isin(first_of_row[edges.source] + edges.target - edges.source - 1, added, assume_unique=True)
    return replace(
        graph,
        adjacency=adjacency,
        planted_noise=planted if count else None,
        recipe=graph.recipe and graph.recipe | {"noise": settings.rate, "noise_seed": settings.seed},
    )
