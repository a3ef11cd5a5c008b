"""Leiden's three steps on one core, a node at a time."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from engine.numerics.compiling import compiled, inlined
from engine.numerics.lanes import prefetch

MAX_VISITS = 12  # for each node in one round of moves; on a graph with no structure they go on finding tiny gains
MAX_SHUFFLED, WINDOW = 200_000, 256  # more nodes are shuffled only within windows, so that rows stay in the cache
MIN_GAIN = 1e-6  # as a share of the node's strength, so that rounding cannot move it to and fro

AHEAD = 4  # how many nodes before its turn a node's row is asked for
INDEX = np.uint32  # with a signed type, Numba checks every index for being negative

_kernel = compiled(nogil=True, error_model="numpy")


class InTurn(NamedTuple):
    """A graph's rows. `state` is that of a run's generator, and is advanced."""

    starts: np.ndarray
    columns: np.ndarray
    weights: np.ndarray
    strengths: np.ndarray

    @classmethod
    def of(cls, weights: sparse.csr_array) -> "InTurn":
        values, strengths = weights.data.astype(np.float32, copy=False), weights.sum(axis=1, dtype=np.float64)
        return cls(_indices(weights.indptr), _indices(weights.indices), values, strengths)

    def moved(self, penalty: float, groups: np.ndarray, state: np.ndarray) -> np.ndarray:
        _move_nodes(tuple(self), penalty, groups := groups.copy(), state)
        return groups

    def refined(self, penalty: float, groups: np.ndarray, state: np.ndarray) -> np.ndarray:
        return _refine(tuple(self), penalty, groups, state)

    def merged(self, parts: np.ndarray, n_parts: int) -> "InTurn":
        return InTurn(*_merge(tuple(self), parts, n_parts))

    def inner_weights(self, groups: np.ndarray) -> np.ndarray:
        return _inner_weights(tuple(self), _indices(groups))


def _indices(array: np.ndarray) -> np.ndarray:
    return array.astype(np.int32, copy=False).view(INDEX)


@inlined
def _prefetch_row(graph: Any, node: int, later: int) -> None:
    """Nodes come in random order, so their rows are not in the cache. Where the `later` one's starts is not either."""
    starts, columns, weights, strengths = graph
    prefetch(starts, later, 1)
    prefetch(strengths, later, 1)
    prefetch(columns, starts[node], 32)
    prefetch(weights, starts[node], 32)


@_kernel
def _move_nodes(graph: Any, penalty: float, groups: Any, state: Any) -> None:
    """Each node joins the group that gains most. When one moves, its neighbours in other groups queue again."""
    starts, columns, weights, strengths = graph
    size = len(groups)
    volumes = np.zeros(size)
    for node in range(size):
        volumes[groups[node]] += strengths[node]
    queue, is_queued = _shuffled(size, state), np.ones(size, np.bool_)
    links, linked = np.zeros(size, np.float32), np.empty(size + 1, INDEX)
    head, tail, waiting = 0, 0, size  # the queue is a ring
    for _ in range(MAX_VISITS * size):
        if waiting == 0:
            break
        node = queue[head]
        _prefetch_row(graph, queue[min(head + AHEAD, size - 1)], queue[min(head + 2 * AHEAD, size - 1)])
        head, waiting, is_queued[node] = head + 1 if head + 1 < size else 0, waiting - 1, False
        own, count = groups[node], 0
        for entry in range(starts[node], starts[node + 1]):
            group = groups[columns[entry]]
            linked[count] = group
            count += links[group] == 0  # keeps the group only the first time, without a branch
            links[group] += weights[entry]
        volumes[own] -= strengths[node]
        cost = penalty * strengths[node]
        best, best_gain = own, links[own] - cost * volumes[own] + MIN_GAIN * strengths[node]
        for group in linked[:count]:
            gain = links[group] - cost * volumes[group]
            if gain > best_gain:
                best, best_gain = group, gain
            links[group] = 0
        volumes[best] += strengths[node]
        if best == own:
            continue
        groups[node] = best
        for other in columns[starts[node] : starts[node + 1]]:
            if not is_queued[other] and groups[other] != best:
                queue[tail], is_queued[other] = other, True
                tail, waiting = tail + 1 if tail + 1 < size else 0, waiting + 1


@_kernel
def _refine(graph: Any, penalty: float, groups: Any, state: Any) -> Any:
    """From single nodes: each that is still alone joins the best part within its own group."""
    starts, columns, weights, strengths = graph
    size = len(groups)
    parts, volumes, is_alone = np.arange(size, dtype=INDEX), strengths.copy(), np.ones(size, np.bool_)
    links, linked = np.zeros(size, np.float32), np.empty(size + 1, INDEX)
    order = _shuffled(size, state)
    for place, node in enumerate(order):
        _prefetch_row(graph, order[min(place + AHEAD, size - 1)], order[min(place + 2 * AHEAD, size - 1)])
        if not is_alone[node]:
            continue
        count = 0
        for entry in range(starts[node], starts[node + 1]):
            if groups[columns[entry]] == groups[node]:
                part = parts[columns[entry]]
                linked[count] = part
                count += links[part] == 0
                links[part] += weights[entry]
        best, best_gain = node, 0.0
        for part in linked[:count]:
            gain = links[part] - penalty * strengths[node] * volumes[part]
            if gain > best_gain:
                best, best_gain = part, gain
            links[part] = 0
        if best != node:
            parts[node], is_alone[node], is_alone[best] = best, False, False
            volumes[best] += strengths[node]
    return parts


@_kernel
def _merge(graph: Any, parts: Any, n_parts: int) -> Any:
    """The graph of the parts. The weight inside a part stays in its strength alone."""
    starts, columns, weights, strengths = graph
    first_member, next_member = np.full(n_parts, -1, np.int32), np.empty(len(parts), np.int32)
    for node in range(len(parts) - 1, -1, -1):
        next_member[node], first_member[parts[node]] = first_member[parts[node]], node
    new_starts, new_columns = np.zeros(n_parts + 1, INDEX), np.empty(len(columns) + 1, INDEX)
    new_weights, new_strengths = np.empty(len(columns), np.float32), np.zeros(n_parts)
    links, end = np.zeros(n_parts, np.float32), 0
    for part in range(n_parts):
        links[part] = 1  # so that it is never listed as its own neighbour
        node = first_member[part]
        while node >= 0:
            _prefetch_row(graph, max(next_member[node], 0), node)
            new_strengths[part] += strengths[node]
            for entry in range(starts[node], starts[node + 1]):
                other = parts[columns[entry]]
                new_columns[end] = other
                end += links[other] == 0
                links[other] += weights[entry]
            node = next_member[node]
        links[part] = 0
        for entry in range(new_starts[part], end):
            new_weights[entry], links[new_columns[entry]] = links[new_columns[entry]], 0
        new_starts[part + 1] = end
    return new_starts, new_columns[:end], new_weights[:end], new_strengths


@_kernel
def _inner_weights(graph: Any, groups: Any) -> Any:
    starts, columns, weights, _ = graph
    inner = np.zeros(groups.max() + 1)
    for node in range(len(groups)):
        total = 0.0
        for entry in range(starts[node], starts[node + 1]):
            total += weights[entry] * (groups[columns[entry]] == groups[node])
        inner[groups[node]] += total
    return inner


@_kernel
def renumber(groups: Any) -> int:
    """From 0 without gaps, in place. Returns how many groups there are."""
    numbers, count = np.full(len(groups), -1, np.int32), 0
    for node in range(len(groups)):
        if numbers[groups[node]] < 0:
            numbers[groups[node]] = count
            count += 1
        groups[node] = numbers[groups[node]]
    return count


@_kernel
def _shuffled(size: int, state: Any) -> Any:
    """By Marsaglia's xorshift, so that each run has a generator of its own."""
    order = np.arange(size, dtype=INDEX)
    window = size if size <= MAX_SHUFFLED else WINDOW
    for last in range(size - 1, 0, -1):
        state[0] ^= state[0] << np.uint64(13)
        state[0] ^= state[0] >> np.uint64(7)
        state[0] ^= state[0] << np.uint64(17)
        other = last - np.int64(state[0] >> np.uint64(33)) % (last % window + 1)
        order[last], order[other] = order[other], order[last]
    return order
