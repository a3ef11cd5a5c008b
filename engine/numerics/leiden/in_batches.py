"""Leiden's three steps as tensors, for a GPU: all nodes of a batch choose their groups at once.

Sums by index are of numbers on one grid, which add exactly in any order. So a run repeats although they are atomic.
"""

import math
import threading
from dataclasses import dataclass

import numpy as np
import torch

from engine.numerics.leiden.in_turn import INDEX, MAX_VISITS, InTurn

BATCHES = 8  # in a sweep over all nodes; with fewer, neighbours often swap groups, or crowd into one
SETTLED = 0.002  # sweeps end when a smaller share of the nodes has moved
MIN_ENTRIES = 250_000  # a merged graph with fewer goes back to the CPU, where it costs less than the launches would

_one_at_a_time = threading.Lock()  # or each thread's sorting would take memory of its own


@dataclass(frozen=True)
class InBatches:
    """Stands in for an `InTurn`."""

    starts: torch.Tensor
    columns: torch.Tensor
    weights: torch.Tensor
    strengths: torch.Tensor

    @classmethod
    def of(cls, graph: InTurn, device: torch.device) -> "InBatches":
        arrays = graph.starts.view(np.int32), graph.columns.view(np.int32), graph.weights, graph.strengths
        starts, columns, weights, strengths = (torch.tensor(array, device=device) for array in arrays)
        return cls(starts, columns, weights, _on_a_grid(strengths))

    def moved(self, penalty: float, groups: np.ndarray, state: np.ndarray) -> np.ndarray:
        with _one_at_a_time:
            random, labels = self._generator(state), self._tensor(groups)
            volumes, no_fences = self.volumes(labels, len(labels)), torch.zeros_like(labels)
            for _ in range(MAX_VISITS):
                before, (luck, batches) = labels.clone(), self._drawn(random)
                for nodes in batches:
                    best = self.best_groups(nodes, labels, volumes, no_fences, luck, penalty)
                    self._join(nodes, best, labels, volumes)
                if (labels != before).sum() < SETTLED * len(labels):
                    break
            return _array(labels)

    def refined(self, penalty: float, groups: np.ndarray, state: np.ndarray) -> np.ndarray:
        """A part is numbered after its first node, so that node's group fences it in."""
        with _one_at_a_time:
            fences, (luck, batches) = self._tensor(groups), self._drawn(self._generator(state))
            parts, volumes = self._tensor(np.arange(len(groups), dtype=INDEX)), self.strengths.clone()
            is_alone = torch.ones_like(parts, dtype=torch.bool)
            for nodes in batches:
                # One that may leave in this batch cannot be joined, or its part could fall apart.
                may_leave = torch.zeros_like(is_alone).index_put_((nodes,), is_alone[nodes])
                best = self.best_groups(nodes, parts, volumes, fences, luck, penalty)
                own = parts[nodes]
                best = torch.where(may_leave[nodes] & ~may_leave[best], best, own)
                self._join(nodes, best, parts, volumes)
                joiners = torch.zeros_like(parts).index_add_(0, best, (best != own).int())
                is_alone &= joiners == 0
            return _array(parts)

    def merged(self, parts: np.ndarray, n_parts: int) -> "InBatches | InTurn":
        with _one_at_a_time:
            labels = self._tensor(parts)
            between, keys = self._between_parts(labels, n_parts)
            pairs, places = keys.unique(return_inverse=True)
            terms = _on_a_grid(self.weights[between].double())
            weights = terms.new_zeros(len(pairs)).index_add_(0, places, terms).float()
            firsts = torch.arange(n_parts + 1, device=pairs.device) * n_parts
            starts, columns = torch.searchsorted(pairs, firsts, out_int32=True), (pairs % n_parts).int()
            strengths = self.volumes(labels, n_parts)
            if len(pairs) >= MIN_ENTRIES:
                return InBatches(starts, columns, weights, strengths)
            return InTurn(_array(starts), _array(columns), weights.cpu().numpy(), strengths.cpu().numpy())

    def best_groups(
        self,
        nodes: torch.Tensor,
        labels: torch.Tensor,
        volumes: torch.Tensor,
        fences: torch.Tensor,
        luck: torch.Tensor,
        penalty: float,
    ) -> torch.Tensor:
        """For each of `nodes`, the group that it gains most by joining, among its own and those behind the same fence.

        A row's entries are dealt to `LANES` lanes, and each lane puts up the group of its entry with the largest
        weight × `luck`. So a short row tries all its neighbours' groups, and a hub's cost is linear in its degree.
        """
        if nodes.is_cpu:
            from engine.numerics.leiden.choice_cpu import choose
        else:
            from engine.numerics.leiden.choice_gpu import choose
        best, rows = labels.new_empty(len(nodes)), (self.starts, self.columns, self.weights, self.strengths)
        choose(nodes, *rows, labels, volumes, fences, luck, best, float(penalty))
        return best

    def volumes(self, labels: torch.Tensor, size: int) -> torch.Tensor:
        return self.strengths.new_zeros(size).index_add_(0, labels, self.strengths)

    def _between_parts(self, labels: torch.Tensor, n_parts: int) -> tuple[torch.Tensor, torch.Tensor]:
        """Which entries join two parts, and a number for each one's pair of parts."""
        rows = labels.repeat_interleave(self.starts.diff(), output_size=len(self.columns))
        columns = labels.index_select(0, self.columns)
        between = rows != columns
        return between, rows[between].long().mul_(n_parts).add_(columns[between])

    def _join(self, nodes: torch.Tensor, best: torch.Tensor, labels: torch.Tensor, volumes: torch.Tensor) -> None:
        strengths = self.strengths[nodes]
        volumes.index_add_(0, labels[nodes], strengths, alpha=-1).index_add_(0, best, strengths)
        labels[nodes] = best

    def _drawn(self, random: torch.Generator) -> tuple[torch.Tensor, tuple[torch.Tensor, ...]]:
        """A number in [0, 1) for each node, and the nodes in random batches."""
        luck, places = torch.rand(2, len(self.strengths), generator=random, dtype=torch.float32, device=random.device)
        return luck, places.argsort(stable=True).chunk(BATCHES)

    def _generator(self, state: np.ndarray) -> torch.Generator:
        state[:] = np.random.SeedSequence(state.tolist()).generate_state(1, np.uint64) | np.uint64(1)
        return torch.Generator(self.starts.device).manual_seed(int(state[0]))

    def _tensor(self, groups: np.ndarray) -> torch.Tensor:
        return torch.tensor(groups.view(np.int32), device=self.starts.device)


def _on_a_grid(values: torch.Tensor) -> torch.Tensor:
    """Rounded up to multiples of a power of two, so coarse that a double holds any sum of them exactly."""
    step = 2.0 ** (math.frexp(values.sum().item())[1] - 52)
    return (values / step).ceil_().mul_(step)


def _array(indices: torch.Tensor) -> np.ndarray:
    return indices.cpu().numpy().view(INDEX)
