"""One run's clusters at several values of K, as a tree of communities."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.core.cache import stage
from engine.core.errors import InputError
from engine.core.progress import Progress, Step, silent
from engine.core.scores import contingency
from engine.partition.levels import best_supported
from engine.results.result import Result

MAX_LEVELS = 12
USUAL_LEVELS = 4
MEMBERS_NAMED = 3


@dataclass(frozen=True)
class CommunityTree:
    nodes: pd.DataFrame  # node, and a column of clusters for each level, headed by its K; −1 outside the K clusters
    clusters: pd.DataFrame  # level, cluster, name, size, colour_number, members, parent, share_in_parent


def supported_levels(result: Result, count: int = USUAL_LEVELS) -> list[int]:
    """The values of K that the graph supports best, rising."""
    return [] if result.k_evidence is None else best_supported(result.k_evidence, count)


def community_tree(result: Result, levels: Iterable[int] | None = None, progress: Progress = silent) -> CommunityTree:
    """Read a run out at several values of K, and see which clusters split into which.

    Parameters
    ----------
    result : Result
        A CeeGCN run.
    levels : list of int, optional
        The values of K. By default the run's own and the four that the graph supports best.
    progress : callable, optional
        Called with each `Step` of the work. Raising in it cancels the call.

    Returns
    -------
    CommunityTree
        `nodes` has each node's cluster at each level. `clusters` has a row for each cluster, with its `parent`: the
        cluster of the level before that holds most of it. Levels are read one by one, so they need not nest exactly.

    Examples
    --------
    >>> result = engine.cluster(engine.example_graph("karate"), k=2, epochs=5)
    >>> engine.community_tree(result, [2, 4]).clusters["level"].tolist()
    [2, 2, 4, 4, 4, 4]
    """
    wanted = sorted({result.k, *supported_levels(result)} if levels is None else set(levels))
    if not 1 <= len(wanted) <= MAX_LEVELS:
        raise InputError(f"A tree takes from 1 up to {MAX_LEVELS} levels, not {len(wanted)}.")
    columns: dict[int, np.ndarray] = {}
    tables, above = [], np.full(result.graph.n_nodes, -1)
    for done, k in enumerate(wanted):
        progress(Step(done / len(wanted), f"Reading out at K = {k}"))
        clusters, table = _level(result, k)
        found = len(table)
        if found in columns or (found < k and found in wanted):  # fewer held together, as at another level
            continue
        tables.append(table.join(_parents(clusters, above)))
        columns[found] = above = clusters
    nodes = pd.DataFrame({"node": result.graph.ids}).join(pd.DataFrame(columns))
    return CommunityTree(nodes, pd.concat(tables, ignore_index=True))


@stage
def _level(result: Result, k: int) -> tuple[np.ndarray, pd.DataFrame]:
    """Each node's cluster, and a row a cluster. A stage, since trees of one run share most of their levels."""
    level, graph = result if k == result.k else result.at(k), result.graph
    by_strength = np.argsort(-graph.strengths, kind="stable")
    strongest = [by_strength[level.clusters[by_strength] == cluster][:MEMBERS_NAMED] for cluster in range(level.k)]
    table = {
        "level": level.k,
        "cluster": range(level.k),
        "name": [level.name_of(cluster) for cluster in range(level.k)],
        "size": level.sizes,
        "colour_number": level.colour_numbers or range(level.k),
        "members": [", ".join(graph.display_names[members]) for members in strongest],
    }
    return level.main_clusters, pd.DataFrame(table)


def _parents(clusters: np.ndarray, above: np.ndarray) -> pd.DataFrame:
    inside = clusters >= 0
    shared, candidates = contingency(clusters[inside], above[inside]).toarray(), np.unique(above[inside])
    return pd.DataFrame({"parent": candidates[shared.argmax(1)], "share_in_parent": shared.max(1) / shared.sum(1)})
