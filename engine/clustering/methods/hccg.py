"""HCCG's tree, cut at K."""

from engine.clustering.method import Method
from engine.core.problem import Found, Problem
from engine.core.progress import Progress
from engine.core.settings import Settings
from engine.hierarchy.coarsening import hccg_groups


def fit(problem: Problem, settings: Settings, progress: Progress) -> Found:
    return Found(clusters=problem.spread(hccg_groups(problem.within(problem.adjacency), problem.k)))


METHOD = Method("HCCG", Settings, fit)
