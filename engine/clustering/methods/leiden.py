"""Leiden (Traag, Waltman and van Eck 2019) on modularity, from igraph."""

from dataclasses import dataclass

import numpy as np

from engine.clustering.method import Method
from engine.core.graph import edges_of
from engine.core.problem import Found, Problem
from engine.core.progress import Progress
from engine.core.settings import setting
from engine.numerics.weights import rescaled
from engine.partition.settings import PeerSettings

ITERATIONS = 4  # twice igraph's default; running until nothing changes can take hundreds on a large graph


@dataclass(frozen=True)
class LeidenSettings(PeerSettings, link="leiden"):
    resolution: float = setting(
        1.0, "Resolution", "Higher gives more and smaller clusters. Leiden ignores K.", low=0, high=1000
    )


def fit(problem: Problem, settings: LeidenSettings, progress: Progress) -> Found:
    from engine.numerics.igraphs import igraph_of, seeded

    source, target, weight = edges_of(problem.within(rescaled(problem.adjacency, settings.weights)))
    with seeded(problem.seed):
        found = igraph_of(len(problem.main), source, target).community_leiden(
            "modularity", weight.tolist(), settings.resolution, n_iterations=ITERATIONS
        )
    return Found(clusters=problem.spread(np.array(found.membership)))


METHOD = Method("Leiden", LeidenSettings, fit, uses_k=False)
