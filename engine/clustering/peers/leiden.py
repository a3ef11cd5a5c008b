"""Leiden (Traag, Waltman and van Eck 2019) on modularity, from igraph."""

import numpy as np

from engine.clustering.settings import LeidenSettings
from engine.graph import edges_of
from engine.method import Found, Problem
from engine.numerics.igraphs import igraph_of, seeded
from engine.numerics.weights import rescaled
from engine.progress import Progress

ITERATIONS = 4  # twice igraph's default; running until nothing changes can take hundreds on a large graph


def fit(problem: Problem, settings: LeidenSettings, progress: Progress) -> Found:
    source, target, weight = edges_of(problem.within(rescaled(problem.adjacency, settings.weights)))
    with seeded(problem.seed):
        found = igraph_of(len(problem.main), source, target).community_leiden(
            "modularity", weight.tolist(), settings.resolution, n_iterations=ITERATIONS
        )
    return Found(clusters=problem.spread(np.array(found.membership)))
