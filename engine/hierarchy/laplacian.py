"""A coarse graph's symmetric Laplacian S⁻½ L S⁻½ as an operator, and a cheap approximate inverse of it.

The inverse is Kyng and Sachdeva's approximate Gaussian elimination: the clique that eliminating a node leaves among its
neighbours is replaced by a random tree of the same expected weight. So it stays sparse on expanders, where an exact
factor fills up, and yet sees the long distances of lattices and the weak links that stall plain iteration.
"""

from functools import cached_property

import numpy as np

from engine.core.graph import edges_of
from engine.hierarchy.coarse import CoarseGraph
from engine.numerics.compiling import compiled
from engine.numerics.weights import relative_weights

# As a share of the largest. A lighter edge would underflow, and raising it moves no eigenvalue that can be resolved.
MIN_WEIGHT = 1e-60


class Laplacian:
    """In units of `unit`, the largest weight, so that no square overflows."""

    def __init__(self, graph: CoarseGraph) -> None:
        self.size, self.unit = graph.size, graph.weights.data.max()
        self.root_sizes = np.sqrt(graph.sizes)
        self._weights = weights = relative_weights(graph.weights, MIN_WEIGHT)
        self.entries, self.diagonal = weights.nnz, weights.sum(axis=1) / graph.sizes
        self.bound = 2 * self.diagonal.max()  # Gershgorin's: no eigenvalue is larger
        self._rows = weights.indptr.astype(np.uint64), weights.indices.astype(np.uint32), weights.data

    def times(self, vector: np.ndarray) -> np.ndarray:
        starts, neighbours, weights = self._rows
        return _net_flows(starts, neighbours, weights, vector / self.root_sizes) / self.root_sizes

    def dense(self) -> np.ndarray:
        return np.diag(self.diagonal) - self._weights.toarray() / np.outer(self.root_sizes, self.root_sizes)

    def roughly_solve(self, vector: np.ndarray) -> np.ndarray:
        """For a vector orthogonal to `root_sizes`, which spans the null space."""
        order, rank, (starts, columns, shares, pivots) = self._factor
        return _substitute(starts, columns, shares, pivots, (vector * self.root_sizes)[order])[rank] * self.root_sizes

    @cached_property
    def _factor(self) -> tuple[np.ndarray, np.ndarray, tuple[np.ndarray, ...]]:
        random = np.random.default_rng(0)
        order = np.argsort(np.diff(self._weights.indptr) + random.random(self.size))  # hubs last
        rank = np.argsort(order)
        source, target, weight = edges_of(self._weights)
        ends = rank[source], rank[target]
        return order, rank, _eliminate(self.size, np.minimum(*ends), np.maximum(*ends), weight, random)


@compiled(nogil=True, fastmath={"reassoc", "contract"})
def _net_flows(starts: np.ndarray, neighbours: np.ndarray, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Σⱼ wᵢⱼ (xᵢ − xⱼ). Subtracting first keeps the digits of a tiny λ₂, which D x − W x would cancel."""
    flows = np.empty(len(values))
    for i in range(len(values)):
        flow = 0.0
        for entry in range(starts[i], starts[i + 1]):
            flow += weights[entry] * (values[i] - values[neighbours[entry]])
        flows[i] = flow
    return flows


@compiled(nogil=True)
def _eliminate(
    size: int, earlier: np.ndarray, later: np.ndarray, weight: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Eliminate nodes 0, 1, ... Each edge waits in a linked list at its earlier end; new edges reuse old slots."""
    head, link = np.full(size, -1), np.empty(len(weight), np.int64)
    for edge in range(len(weight)):
        link[edge], head[earlier[edge]] = head[earlier[edge]], edge
    starts, pivots = np.zeros(size, np.uint64), np.empty(size - 1)
    columns, shares, filled = np.empty(len(weight), np.uint32), np.empty(len(weight)), 0
    slot_of, slots = np.full(size, -1), np.empty(size, np.int64)
    for node in range(size - 1):
        degree, edge = 0, head[node]
        while edge >= 0:
            if slot_of[later[edge]] < 0:
                slot_of[later[edge]] = slots[degree] = edge
                degree += 1
            else:
                weight[slot_of[later[edge]]] += weight[edge]
            edge = link[edge]
        if filled + degree > len(columns):
            columns, shares = np.concatenate((columns, columns)), np.concatenate((shares, shares))
        star = slots[:degree][np.argsort(weight[slots[:degree]])]  # lightest first, so no subtraction cancels
        ends, running = later[star], np.cumsum(weight[star])
        pivots[node] = total = running[-1]
        for place, edge in enumerate(star):
            columns[filled], shares[filled], slot_of[ends[place]] = ends[place], weight[edge] / total, -1
            filled += 1
            if place < degree - 1:
                heavier = total - running[place]
                drawn = np.searchsorted(running, total - heavier * random.random())
                partner = ends[min(max(drawn, place + 1), degree - 1)]
                first, later[edge] = min(ends[place], partner), max(ends[place], partner)
                weight[edge] *= heavier / total
                link[edge], head[first] = head[first], edge
        starts[node + 1] = filled
    return starts, columns[:filled], shares[:filled], pivots


@compiled(nogil=True, fastmath={"reassoc", "contract"})
def _substitute(
    starts: np.ndarray, columns: np.ndarray, shares: np.ndarray, pivots: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """Forward and back, in place, with the last node grounded."""
    for node in range(len(pivots)):
        value = values[node]
        for entry in range(starts[node], starts[node + 1]):
            values[columns[entry]] += shares[entry] * value
    values[-1] = 0.0
    for node in range(len(pivots) - 1, -1, -1):
        value = values[node] / pivots[node]
        for entry in range(starts[node], starts[node + 1]):
            value += shares[entry] * values[columns[entry]]
        values[node] = value
    return values
