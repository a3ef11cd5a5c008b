"""The HCCG paper's experiment (its Figures 5 to 7): curves on families of random graphs, over five seeds."""

import functools
import itertools
from collections.abc import Callable
from typing import Unpack

import numpy as np
import pandas as pd

from engine.core import options
from engine.core.graph import Graph
from engine.core.progress import Progress, Step, silent
from engine.core.public import takes_settings
from engine.hierarchy.coarsening import coarsen
from engine.hierarchy.settings import MEASURES, HierarchySettings, StudySettings
from engine.sources.builtin.examples import example_graph

SEEDS = range(5)
SHARES = np.array([0.05, *np.arange(1, 11) / 10])  # of the nodes
SCALE_FREE_DEGREE = 10


@takes_settings(HierarchySettings)
def paper_curves(
    family: str = "watts_strogatz",
    nodes: int = 500,
    progress: Progress = silent,
    **settings: "Unpack[options.PaperCurves]",
) -> pd.DataFrame:
    """Run the HCCG paper's experiment: coarsen a family of random graphs, five seeds of each case.

    Parameters
    ----------
    family : str
        "watts_strogatz", "erdos_renyi" or "scale_free".
    nodes : int
        How many nodes each graph has, from 200 to 2,000.
    progress : callable, optional
        Called with each `Step` of the work. Raising in it cancels the call.
    **settings
        Those of `coarsen`.

    Returns
    -------
    DataFrame
        A row for each case, measure and share of the nodes, with the mean and the standard deviation over the seeds.
        Besides each measure there is its relative error, such as lambda_2_error.

    Examples
    --------
    >>> list(engine.hierarchy.paper_curves("erdos_renyi", nodes=200))
    ['case', 'measure', 'share', 'mean', 'std']
    """
    StudySettings(family, nodes)
    runs, tables = list(itertools.product(_cases(family, nodes).items(), SEEDS)), []
    for done, ((case, make), seed) in enumerate(runs):
        progress(Step(done / len(runs), f"Coarsening {case}"))
        tree = coarsen(make(seed=seed), **settings)
        tables.append(tree.curves(np.rint(SHARES * tree.n_nodes).astype(int)).assign(case=case, share=SHARES))
    columns = [*MEASURES, *(f"{name}_error" for name in MEASURES)]
    values = pd.concat(tables).melt(["case", "share"], columns, var_name="measure")
    return values.groupby(["case", "measure", "share"], sort=False)["value"].agg(["mean", "std"]).reset_index()


def scale_free(nodes: int, exponent: float, seed: int) -> Graph:
    """Goh, Kahng and Kim's static model: node i is drawn as an edge's end in proportion to i^(−1 / (exponent − 1))."""
    fitness = np.arange(1, nodes + 1) ** (-1 / (exponent - 1))
    count = nodes * SCALE_FREE_DEGREE // 2
    ends = np.sort(np.random.default_rng(seed).choice(nodes, (4 * count, 2), p=fitness / fitness.sum()))
    pairs = pd.DataFrame(ends[ends[:, 0] < ends[:, 1]]).drop_duplicates().to_numpy()[:count]
    return Graph.from_edges(np.arange(nodes).astype(str), pairs[:, 0], pairs[:, 1], np.ones(len(pairs)))


def _cases(family: str, nodes: int) -> dict[str, Callable[..., Graph]]:
    example = functools.partial(example_graph, family, nodes=nodes)
    if family == "watts_strogatz":
        grid = itertools.product((4, 10), (0.1, 0.3, 0.5))
        return {f"k = {k}, p = {p}": functools.partial(example, neighbours=k, rewiring=p) for k, p in grid}
    if family == "erdos_renyi":
        return {f"p = {p}": functools.partial(example, probability=p) for p in (0.02, 0.05, 0.1, 0.2)}
    return {f"γ = {gamma}": functools.partial(scale_free, nodes, gamma) for gamma in (2.0, 2.25, 2.5, 2.75, 3.0)}
