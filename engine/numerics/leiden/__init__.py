"""Leiden (Traag, Waltman and van Eck 2019) on modularity, for scans over many resolutions.

Measured: a run takes a third of igraph's time for the same modularity, and unlike igraph's, runs can go side by side.
"""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from engine.numerics.leiden.in_turn import INDEX, InTurn, renumber

if TYPE_CHECKING:
    import torch

    from engine.numerics.leiden.in_batches import InBatches


class Leiden:
    """Nodes move in turn on the CPU; or, given a `device`, in batches there until the graph has become small."""

    def __init__(self, weights: sparse.csr_array, device: "torch.device | None" = None) -> None:
        self._on_cpu = InTurn.of(weights)
        self._graph: InTurn | InBatches = self._on_cpu
        if device is not None:
            from engine.numerics.leiden import in_batches

            self._graph = in_batches.InBatches.of(self._on_cpu, device)

    def partition(self, resolution: float, seed: np.random.SeedSequence, iterations: int) -> np.ndarray:
        """Each node's group, numbered from 0."""
        strengths = self._on_cpu.strengths
        groups, state = np.arange(len(strengths), dtype=INDEX), seed.generate_state(1, np.uint64) | np.uint64(1)
        for _ in range(iterations):
            groups = _iterate(self._graph, resolution / strengths.sum(), groups, state)
        return groups.view(np.int32)

    def inner_weights(self, groups: np.ndarray) -> np.ndarray:
        """The weight inside each group, counted from both ends."""
        return self._on_cpu.inner_weights(groups)


def _iterate(graph: "InTurn | InBatches", penalty: float, groups: np.ndarray, state: np.ndarray) -> np.ndarray:
    """Move nodes, refine each group into connected parts, merge each part into one node, and go again."""
    merged_into = np.arange(len(groups), dtype=INDEX)
    while True:
        groups = graph.moved(penalty, groups, state)
        if renumber(groups) == len(groups):
            break
        parts = graph.refined(penalty, groups, state)
        n_parts = renumber(parts)
        if n_parts == len(groups):
            break
        of_parts = np.empty(n_parts, INDEX)
        of_parts[parts] = groups
        graph, groups, merged_into = graph.merged(parts, n_parts), of_parts, parts.take(merged_into)
    return groups.take(merged_into)
