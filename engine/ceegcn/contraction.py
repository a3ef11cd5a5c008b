"""Cluster-oriented contraction (Eq. 1 and 2): choose cores, then keep the nodes that matter to some core."""

import math
from collections.abc import Callable

import numpy as np
import torch
from scipy import sparse
from scipy.sparse import csgraph

from engine.ceegcn.settings import MAX_CORES, ContractionSettings
from engine.core.cache import stage
from engine.core.graph import entry_rows
from engine.core.problem import Contraction, Problem
from engine.core.progress import Progress, Step, portion, silent
from engine.numerics.device import Sparse
from engine.numerics.weights import rescaled, with_values

CORES_PER_CLUSTER = 3
ENTRIES_IN_ALL_SEARCHES = 80_000_000  # so a graph of millions of edges gets fewer cores
CORES_AT_ONCE = 32  # bounds PageRank's memory
PAGERANK_ERROR = 1e-5
ROUNDS_BETWEEN_CHECKS = 8  # a check makes the host wait for a GPU
MAX_ROUNDS = 128


def contract(problem: Problem, settings: ContractionSettings, device: torch.device, progress: Progress) -> Contraction:
    weights, nodes = problem.within(rescaled(problem.adjacency, settings.weights)), len(problem.main)
    affordable = int(np.clip(ENTRIES_IN_ALL_SEARCHES // weights.nnz, CORES_PER_CLUSTER, MAX_CORES))
    count = min(settings.cores or min(CORES_PER_CLUSTER * problem.k, affordable, math.ceil(nodes / 4)), nodes)
    cores, spread = choose_cores(weights, count, settings.epsilon, device, progress=portion(progress, 0, 0.6))
    scores = importance(weights, cores, settings.phi, device, progress=portion(progress, 0.6, 1))
    if settings.threshold is None:
        kept = np.zeros(nodes, dtype=bool)
        kept[np.argsort(-scores, kind="stable")[: max(math.ceil(settings.share_kept(nodes) * nodes), 2)]] = True
        threshold = scores[~kept].max(initial=0)
    else:
        kept, threshold = scores > settings.threshold, settings.threshold
    kept[cores] = True
    if settings.sampling == "random":
        kept = np.random.default_rng(problem.seed).permutation(kept)
    edges_kept = float((kept[entry_rows(weights)] & kept[weights.indices]).sum() / problem.adjacency.nnz)
    return Contraction(
        problem.main[cores], problem.spread(scores.copy()), problem.spread(kept), float(threshold), edges_kept, spread
    )


@stage
def choose_cores(
    weights: sparse.csr_array, count: int, epsilon: float, device: torch.device, *, progress: Progress = silent
) -> tuple[np.ndarray, float]:
    """The densest node, then each time the best by ε · rank of density + (1 − ε) · rank of distance to the cores.

    Also returns the mean distance between two cores that can reach each other.
    """
    density = torch.tensor(weights.sum(axis=1), device=device)
    distances_from = (dijkstra if device.type == "cpu" else relaxation)(weights, device)
    density_rank, distance = _ranks(density), torch.zeros_like(density, dtype=torch.float64)
    unreachable = torch.zeros_like(distance)  # from how many cores
    cores, apart, pairs = [int(density.argmax())], 0.0, 0.0
    while len(cores) < count:
        progress(Step(len(cores) / count, "Choosing cores"))
        latest = distances_from(cores[-1])
        unreachable += latest.isinf()
        distance += latest.nan_to_num(posinf=0.0)
        score = epsilon * density_rank + (1 - epsilon) * _ranks(distance + unreachable * (2 * distance.max()))
        score[cores] = -1
        core = int(score.argmax())
        apart, pairs = apart + float(distance[core]), pairs + len(cores) - float(unreachable[core])
        cores.append(core)
    return np.array(cores), apart / max(pairs, 1)


@stage
def importance(
    weights: sparse.csr_array, cores: np.ndarray, phi: float, device: torch.device, *, progress: Progress = silent
) -> np.ndarray:
    """Each node's best personalised PageRank over the cores: the largest of its row of φ (I − (1 − φ) W D⁻¹)⁻¹.

    Chebyshev's weighting of the plain iteration reaches the same error in about a quarter of the steps.
    """
    radius = 1 - phi
    walk = Sparse.of(with_values(weights, radius * weights.data / weights.sum(axis=1)[weights.indices]), device)
    steps = math.ceil(math.acosh(1 / PAGERANK_ERROR) / math.acosh(1 / radius))
    best = torch.zeros(weights.shape[0], device=device)
    for first in range(0, len(cores), CORES_AT_ONCE):
        rows = torch.tensor(cores[first : first + CORES_AT_ONCE], device=device)
        columns = torch.arange(len(rows), device=device)
        before, now, push = best.new_zeros(len(best), len(rows)), best.new_zeros(len(best), len(rows)), 2.0
        now[rows, columns] = phi
        for _ in range(steps):
            progress(Step(first / len(cores), "Ranking nodes by importance"))
            push = 1 / (1 - radius**2 * push / 4)
            walked = walk @ now
            walked[rows, columns] += phi
            before, now = now, before.lerp_(walked, push)
        best = torch.maximum(best, now.amax(1))
    return best.cpu().numpy()


def dijkstra(weights: sparse.csr_array, device: torch.device) -> Callable[[int], torch.Tensor]:
    """Shortest paths from one node, where an edge's length is 1 / w."""
    lengths = with_values(weights, 1 / weights.data.astype(np.float64))
    return lambda source: torch.from_numpy(csgraph.dijkstra(lengths, indices=source)).to(device)


def relaxation(weights: sparse.csr_array, device: torch.device) -> Callable[[int], torch.Tensor]:
    """The same distances by Bellman and Ford's rounds over all edges at once, which suits a GPU.

    A round goes one hop, so a graph with long paths, such as a ring or a road map, is handed to `dijkstra`.
    """
    starts, columns = (
        torch.tensor(array, dtype=torch.long, device=device) for array in (weights.indptr, weights.indices)
    )
    lengths = torch.tensor(1 / weights.data.astype(np.float64), device=device)
    on_long_paths: Callable[[int], torch.Tensor] | None = None

    def distances_from(source: int) -> torch.Tensor:
        nonlocal on_long_paths
        if on_long_paths is None:
            distances = lengths.new_full((weights.shape[0],), torch.inf)
            distances[source] = 0
            for done in range(1, MAX_ROUNDS + 1):
                through = torch.segment_reduce(distances[columns] + lengths, "min", offsets=starts, unsafe=True)
                if done % ROUNDS_BETWEEN_CHECKS == 0 and not (through < distances).any():
                    return distances
                distances = torch.minimum(distances, through)
            on_long_paths = dijkstra(weights, device)
        return on_long_paths(source)

    return distances_from


def _ranks(values: torch.Tensor) -> torch.Tensor:
    """Rising ranks; equal values share their mean rank."""
    ordered, order = values.sort()
    _, run, sizes = ordered.unique_consecutive(return_inverse=True, return_counts=True)
    ranks = (sizes.cumsum(0) - sizes.double() / 2)[run]
    return torch.empty_like(ranks).scatter_(0, order, ranks)
