"""The settings of coarse-graining, and of the experiments built on it."""

from dataclasses import dataclass

from engine.settings import Settings, seed_setting, setting

METHODS = {"hccg": "HCCG", "spectral": "Spectral hierarchy", "random": "Random merging"}
COMPARED = METHODS | {"kmeans": "k-means spectral"}  # k-means starts afresh at each size, so it makes no tree
MEASURES = {"lambda_2": "λ₂", "lambda_max": "λ_max", "ratio": "R"}

MAX_PAIRWISE_NODES = 25_000  # for methods that look at all pairs; HCCG's distances then take 5 GB


@dataclass(frozen=True)
class HierarchySettings(Settings):
    method: str = setting(
        "hccg",
        "Method",
        "HCCG merges nodes that share neighbours, the spectral hierarchy merges so as to keep λ₂ and λ_max, "
        "and random merging is the floor for both.",
        choices=METHODS,
    )
    linkage: str = setting(
        "average",
        "Linkage",
        "HCCG's distance between two groups: the mean, the least or the greatest distance between their members.",
        choices={"average": "Average", "single": "Single", "complete": "Complete"},
    )
    jaccard: str = setting(
        "weighted",
        "Jaccard distance",
        "Weighted compares edge weights, and equals plain on an unweighted graph. Plain compares sets of neighbours. "
        "Closed is plain with each node as its own neighbour.",
        choices={"weighted": "Weighted", "plain": "Plain", "closed": "Closed"},
    )
    low_eigenvalues: int = setting(
        1,
        "Low eigenvalues to keep",
        "How many eigenvalues, from λ₂ upwards, the spectral methods aim to keep besides λ_max.",
        low=1,
        high=20,
        step=1,
    )
    component: int = setting(
        0, "Component", "Which connected component to coarsen, counted from 0 for the largest.", low=0
    )
    seed: int = seed_setting()


@dataclass(frozen=True)
class ToleranceSettings(Settings):
    keep: str = setting("lambda_2", "Keep", "The quantity that the coarse graph must keep.", choices=MEASURES)
    percent: float = setting(
        5.0, "Tolerance (%)", "How far it may lie from the original's, in percent.", low=0.001, high=100
    )
