"""Infomap (Rosvall and Bergstrom 2008), from igraph: the clusters that describe a random walk most briefly."""

import numpy as np

from engine.clustering.method import Method
from engine.core.graph import edges_of
from engine.core.problem import Found, Problem
from engine.core.progress import Progress, Step
from engine.numerics.weights import rescaled
from engine.partition.settings import PeerSettings

MAX_TRIALS = 10  # igraph's default
EDGES_IN_ALL_TRIALS = 2_000_000  # a large graph gets fewer


def fit(problem: Problem, settings: PeerSettings, progress: Progress) -> Found:
    from engine.numerics.igraphs import igraph_of, seeded

    source, target, weight = edges_of(problem.within(rescaled(problem.adjacency, settings.weights)))
    trials = int(np.clip(EDGES_IN_ALL_TRIALS // len(weight), 1, MAX_TRIALS))
    progress(Step(0.1, "Running Infomap"))
    with seeded(problem.seed):
        found = igraph_of(len(problem.main), source, target).community_infomap(weight.tolist(), trials=trials)
    return Found(clusters=problem.spread(np.array(found.membership)))


METHOD = Method("Infomap", PeerSettings, fit, uses_k=False, needs_k=False)
