"""What two nodes' neighbourhoods have in common."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from engine.numerics.compiling import compiled
from engine.numerics.threads import in_shares
from engine.numerics.weights import with_values

MAX_SCANNED = 512  # of a longer neighbour list an even sample is read, so that dense graphs do not cost nodes³
PAIRS_PER_THREAD = 20_000


class Overlap(NamedTuple):
    shared: np.ndarray  # how many neighbours the two share
    flow: np.ndarray  # Σ w(i, z) · w(z, j) / strength(z) over those neighbours


def overlap(weights: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> Overlap:
    """For each pair of nodes; its cost is the smaller of their degrees."""
    larger, smaller = by_degree(weights, first, second)
    graph = [array.astype(np.int32, copy=False) for array in (weights.indptr, weights.indices)]
    graph += [array.astype(np.float32, copy=False) for array in (weights.data, shares_of_strength(weights))]
    found = Overlap(np.empty(len(first), np.float32), np.empty(len(first), np.float32))
    in_shares(partial(_scan, *graph, larger, smaller, *found), np.argsort(larger), PAIRS_PER_THREAD)
    return found


def by_degree(weights: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each pair, the node with more neighbours and the one with fewer."""
    degrees = np.diff(weights.indptr)
    swap = degrees[first] < degrees[second]
    return np.where(swap, second, first).astype(np.int32), np.where(swap, first, second).astype(np.int32)


def shares_of_strength(weights: sparse.csr_array) -> np.ndarray:
    """Each entry's weight over its column's strength."""
    return weights.data / weights.sum(axis=1)[weights.indices]


def jaccard(weights: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    links = with_values(weights, np.ones(weights.nnz, np.float32))
    degrees, shared = np.diff(weights.indptr), overlap(links, first, second).shared
    return shared / (degrees[first] + degrees[second] - shared)


@compiled(nogil=True)
def _scan(
    starts: Any, columns: Any, weights: Any, shares: Any, larger: Any, smaller: Any, shared: Any, flow: Any, pairs: Any
) -> None:
    """`pairs` are grouped by their larger node, whose neighbours are marked once for the whole group."""
    marks = np.zeros(len(starts) - 1, np.float32)
    marked = -1
    for pair in pairs:
        if larger[pair] != marked:
            if marked >= 0:
                for entry in range(starts[marked], starts[marked + 1]):
                    marks[columns[entry]] = 0
            marked = larger[pair]
            for entry in range(starts[marked], starts[marked + 1]):
                marks[columns[entry]] = shares[entry]
        start, end = starts[smaller[pair]], starts[smaller[pair] + 1]
        stride = 1 + (end - start) // MAX_SCANNED
        count, total = 0, np.float32(0)
        for entry in range(start, end, stride):
            mark = marks[columns[entry]]
            count += mark > 0
            total += mark * weights[entry]
        shared[pair], flow[pair] = min(count * stride, end - start), total * stride
