"""Choosing K: the number of clusters that lets the graph be described most briefly."""

import numpy as np
import pandas as pd
import torch

from engine.core.cache import stage
from engine.core.graph import Graph
from engine.core.problem import Problem
from engine.core.progress import Progress, Step, silent
from engine.core.scores import modularity
from engine.numerics.device import Sparse, floats, generator, using
from engine.numerics.eigenvectors import top_eigenpairs
from engine.numerics.weights import rescaled
from engine.partition import readout
from engine.partition.blockmodel import BlockModel
from engine.partition.features import width_for
from engine.results.result import Result

LADDER = (*range(2, 13), 14, 17, 20, 24, 28, 33, 40, 48, 56, 64)
PATIENCE = 5  # rungs past the best, before the search gives up
RUNS = 4


@stage
def evidence_by_k(problem: Problem, device: torch.device, *, progress: Progress = silent) -> pd.DataFrame:
    """k, evidence and modularity, each of a quick clustering: K eigenvectors, fuzzy c-means and the last pass."""
    weights = problem.within(rescaled(problem.adjacency, "balanced"))
    model, components = BlockModel(Sparse.of(weights, device)), torch.tensor(problem.components, device=device)
    least = max(2, problem.k)
    rungs = [least, *(k for k in LADDER if least < k <= len(problem.main) / 3)]
    tried: dict[int, tuple[float, float]] = {}

    def attempt(k: int) -> None:
        progress(Step(min(len(tried) / len(rungs), 1), "Choosing K"))
        vectors = top_eigenpairs(weights, width_for(k + 15), device)[1][:, :k]
        points = torch.nn.functional.normalize(floats(vectors, device), eps=1e-30)
        shares = readout.memberships(points, components, k, 1.3, generator(problem.seed, device), model, runs=RUNS)
        clusters = problem.spread(shares.argmax(1).cpu().numpy() + 1)
        tried[k] = (
            float(model.evidence(shares[:, None])),
            modularity(problem.adjacency, np.where(problem.is_main, clusters, 0)),
        )

    def best() -> int:
        return max(tried, key=tried.__getitem__)

    for number, k in enumerate(rungs):
        attempt(k)
        if number - rungs.index(best()) >= PATIENCE:
            break
    while beside := [k for k in (best() - 1, best() + 1) if rungs[0] <= k <= rungs[-1] and k not in tried]:
        attempt(beside[0])
    return pd.DataFrame([(k, *tried[k]) for k in sorted(tried)], columns=["k", "evidence", "modularity"])


@using("cpu")
def evidence_for(graph: Graph, result: Result) -> float:
    """The evidence on `graph` for any result's clusters. Small pieces count as one more cluster."""
    model = BlockModel(Sparse.of(rescaled(graph.adjacency, "balanced"), torch.device("cpu")))
    groups = torch.tensor(np.where(result.is_main, result.clusters, result.k))
    return float(model.evidence(torch.nn.functional.one_hot(groups).float()[:, None]))
