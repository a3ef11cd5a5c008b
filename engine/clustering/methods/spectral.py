"""Regularised spectral clustering: k-means on the unit rows of K eigenvectors."""

from dataclasses import dataclass

import numpy as np

from engine.clustering.method import Method
from engine.core.problem import Found, Problem
from engine.core.progress import Progress
from engine.numerics.weights import rescaled
from engine.partition.settings import DeviceSettings, PeerSettings

COMPONENTS_APART = 100  # far beyond the distance between any two unit rows
MIN_SAMPLE, SAMPLE_PER_CLUSTER = 25_000, 200


@dataclass(frozen=True)
class SpectralSettings(PeerSettings, DeviceSettings, link="spectral"):
    pass


def fit(problem: Problem, settings: SpectralSettings, progress: Progress) -> Found:
    from sklearn.preprocessing import normalize

    from engine.numerics.device import using
    from engine.numerics.eigenvectors import top_eigenpairs

    weights = problem.within(rescaled(problem.adjacency, settings.weights))
    with using(settings.device) as device:
        points = normalize(top_eigenpairs(weights, problem.k, device, progress=progress)[1].astype(float))
    # The leading eigenvectors can all lie in one component, so each component gets an axis of its own.
    apart = COMPONENTS_APART * np.eye(problem.n_components)[problem.components]
    clusters = _k_means(np.hstack([points, apart]), problem)
    return Found(clusters=problem.spread(clusters), embedding=problem.spread(points), device=device.type)


def _k_means(points: np.ndarray, problem: Problem) -> np.ndarray:
    """The best of ten starts. A large graph's are tried on a sample, with a node of every component."""
    from sklearn.cluster import KMeans

    starts = KMeans(problem.k, n_init=10, random_state=problem.seed)
    size = max(MIN_SAMPLE, SAMPLE_PER_CLUSTER * problem.k)
    if len(points) <= size:
        return starts.fit_predict(points)
    drawn = np.random.default_rng(problem.seed).choice(len(points), size, replace=False)
    sample = np.union1d(drawn, np.unique(problem.components, return_index=True)[1])
    return KMeans(problem.k, init=starts.fit(points[sample]).cluster_centers_).fit_predict(points)


METHOD = Method("Spectral", SpectralSettings, fit)
