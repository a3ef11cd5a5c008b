"""Jaccard distances, d(i, j) = 1 − Σₖ min(wᵢₖ, wⱼₖ) / Σₖ max(wᵢₖ, wⱼₖ). Plain Jaccard is the case of unit weights."""

import numba
import numpy as np
from scipy import sparse


def jaccard_distances(adjacency: sparse.csr_array, kind: str) -> np.ndarray:
    """In SciPy's condensed order. Nodes that share no neighbour, isolated ones included, are 1 apart."""
    size = adjacency.shape[0]
    if kind == "closed":
        adjacency = adjacency + sparse.eye_array(size, format="csr")
    adjacency = adjacency.sorted_indices()
    # Equal weights become ones, so that rounding cannot break ties differently from plain Jaccard.
    weighted = kind == "weighted" and (adjacency.data != adjacency.data[:1]).any()
    weights = adjacency.data.astype(np.float64) if weighted else np.ones(adjacency.nnz)
    distances = np.ones(size * (size - 1) // 2)
    _fill(adjacency.indptr.astype(np.int64), adjacency.indices.astype(np.uint32), weights, distances)
    return distances


@numba.njit(cache=True, nogil=True)
def _fill(starts: np.ndarray, neighbours: np.ndarray, weights: np.ndarray, distances: np.ndarray) -> None:
    """Walks each path i – k – j with i < j once, so only pairs that share a neighbour cost work."""
    size = len(starts) - 1
    strength, overlap = np.zeros(size), np.zeros(size)
    for i in range(size):
        for entry in range(starts[i], starts[i + 1]):
            strength[i] += weights[entry]
    met = np.empty(size, np.uint32)
    unvisited = starts.copy()  # in each row, where the neighbours after the current node begin
    for i in range(size):
        count = 0
        for entry in range(starts[i], starts[i + 1]):
            k = neighbours[entry]
            unvisited[k] += 1
            for onward in range(unvisited[k], starts[k + 1]):
                j = neighbours[onward]
                met[count] = j
                count += overlap[j] == 0
                overlap[j] += min(weights[entry], weights[onward])
        row = i * (2 * size - i - 3) // 2 - 1
        for j in met[:count]:
            union = strength[i] + strength[j] - overlap[j]
            distances[row + j] = max(union - overlap[j], 0.0) / union
            overlap[j] = 0
