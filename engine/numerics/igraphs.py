"""Handing a graph to igraph."""

import contextlib
import random
import threading
from collections.abc import Iterator

import igraph
import numpy as np

_lock = threading.Lock()


def igraph_of(nodes: int, source: np.ndarray, target: np.ndarray) -> igraph.Graph:
    return igraph.Graph(nodes, zip(source.tolist(), target.tolist(), strict=True))


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """igraph has one generator for the whole process."""
    with _lock:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            yield
        finally:
            igraph.set_random_number_generator(random)
