"""What an edge's weight says about its ends sharing a cluster, learned from the graph without labels.

Any partition favours the heavy edges that it was fitted to, even where weights are noise. So each edge is judged by a
partition that was found without it.
"""

import numpy as np
import torch
from scipy import sparse, special

from engine.core.cache import stage
from engine.core.graph import edges_of
from engine.numerics.device import using
from engine.numerics.eigenvectors import top_eigenpairs
from engine.numerics.leiden import Leiden
from engine.numerics.threads import side_by_side
from engine.numerics.weights import with_edge_values, with_values
from engine.partition.evidence import Judge

FOLDS = 8
ENOUGH_EDGES = 20_000  # a large graph needs fewer of the folds
BANDS = (0.2, 0.4, 0.6, 0.75, 0.87, 0.94, 0.98)  # quantiles of the weights, closer in the tail, where they differ most
DOUBT = 0.5  # before any edge is seen, a band's log-odds may be this share away from what `usual` implies
BULK = 24  # the eigenvalue that stands for those of chance
SIZES_TRIED_UNWEIGHTED = range(4 * BULK, 20_001)  # in nodes
CLEAR_EVIDENCE = 0.3  # nats a node; above it the weights hide nothing
CHANCE_DEVIATIONS = 3  # a band that stands out by more than this is believed, whatever was expected
MIN_ODDS = 0.02  # as a share of the largest log-odds, so that every edge stays an edge


@stage
def clusters_better_unweighted(weights: sparse.csr_array, seed: int) -> bool:
    """Weights that are noise can hide clusters that the bare edges show, whose eigenvalues then stand out more."""
    judge = Judge(weights)
    fit = judge.fit(judge.leiden.partition(1.0, np.random.SeedSequence(seed), iterations=2))
    if fit.evidence > CLEAR_EVIDENCE * weights.shape[0]:
        return False

    def prominence(view: sparse.csr_array) -> float:
        with using("cpu") as device:
            values = top_eigenpairs(view, BULK, device)[0]
        return float(np.square(values[1:] / values[-1] - 1).sum()) if values[-1] > 0 else 0.0

    return prominence(with_values(weights, np.ones(weights.nnz, np.float32))) > prominence(weights)


@stage
def learned_weights(
    view: sparse.csr_array,
    resolution: float,
    weights: np.ndarray,
    usual: np.ndarray,
    seed: int,
    device: torch.device | None,
) -> tuple[np.ndarray, np.ndarray]:
    """A rising curve, as log-weights and their worth: the squared log-odds, over chance, of lying inside a cluster.

    `weights` and `usual` are of the view's edges; the curve stays near `usual` where the edges say little.
    """
    judged, is_inner, chance = _judged_edges(view, resolution, seed, device)
    weights, usual = weights[judged], usual[judged]
    bands = np.unique_inverse(np.searchsorted(np.quantile(weights, BANDS, method="lower"), weights)).inverse_indices
    edges = np.bincount(bands)
    share = (np.bincount(bands, is_inner) + chance) / (edges + 1)
    seen, variance = special.logit(share) - special.logit(chance), 1 / ((edges + 1) * share * (1 - share))
    shape = np.sqrt(np.bincount(bands, usual) / edges)
    expected = shape * max((edges @ seen.clip(min=0)) / (edges @ shape), 1e-3)
    doubt = DOUBT * np.maximum(expected, seen - CHANCE_DEVIATIONS * np.sqrt(variance))
    trust = doubt**2 / (doubt**2 + variance)
    log_odds = trust * seen + (1 - trust) * expected
    rising = np.maximum.accumulate(np.maximum(log_odds, MIN_ODDS * max(log_odds.max(), 1e-3)))
    return np.bincount(bands, np.log(weights)) / edges, rising**2


def _judged_edges(
    view: sparse.csr_array, resolution: float, seed: int, device: torch.device | None
) -> tuple[np.ndarray, np.ndarray, float]:
    """Some edges, whether each lies inside a cluster found without it, and the chance of that for a random edge."""
    source, target, weight = edges_of(view)
    folds = np.array_split(np.random.default_rng(seed).permutation(len(weight)), min(FOLDS, len(weight)))
    folds = folds[: -(-ENOUGH_EDGES // len(folds[0]))]

    def judged(number: int) -> tuple[np.ndarray, float]:
        hidden, left = folds[number], weight.copy()
        left[hidden] = 1e-12  # as good as gone, and the matrix keeps its shape
        key = np.random.SeedSequence([seed, number])
        clusters = Leiden(with_edge_values(view, left), device).partition(resolution, key, iterations=1)
        volumes = np.bincount(clusters, np.diff(view.indptr)) / view.nnz
        return clusters[source[hidden]] == clusters[target[hidden]], volumes @ volumes

    is_inner, chances = zip(*side_by_side(judged, range(len(folds))), strict=True)
    return np.concatenate(folds), np.concatenate(is_inner), min(float(np.mean(chances)), 0.999)
