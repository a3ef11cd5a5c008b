"""HCCG's tree, cut at K."""

from engine.hierarchy import hccg_groups
from engine.method import Found, Problem
from engine.progress import Progress
from engine.settings import Settings


def fit(problem: Problem, settings: Settings, progress: Progress) -> Found:
    return Found(clusters=problem.spread(hccg_groups(problem.within(problem.adjacency), problem.k)))
