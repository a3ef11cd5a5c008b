"""A trial is one run described by plain values: the settings of `engine.cluster`, and `noise` to add first."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from engine.clustering import cluster
from engine.clustering.settings import METHOD_SETTINGS, PresetSettings, RunSettings
from engine.core import options
from engine.core.errors import InputError
from engine.core.graph import Graph, as_graph
from engine.core.progress import Progress, Step, silent
from engine.core.public import takes_settings
from engine.core.scores import modularity
from engine.core.settings import Settings, setting
from engine.results.result import Result

takes_cluster_settings = takes_settings(RunSettings, PresetSettings, **METHOD_SETTINGS)


@dataclass(frozen=True)
class RepeatSettings(Settings, link="repeat"):
    seeds: int = setting(
        3, "Seeds", "How many times to repeat each run, each with a seed of its own.", low=1, high=20, step=1
    )


@dataclass(frozen=True)
class Comparison:
    runs: pd.DataFrame  # one row a run: name, seed, clusters, seconds and its scores
    clusters: dict[str, np.ndarray]  # of each contender's first seed

    @property
    def summary(self) -> pd.DataFrame:
        """The mean and standard deviation over seeds, one row a contender."""
        return self.runs.drop(columns="seed").groupby("name", sort=False).agg(["mean", "std"])

    @property
    def verdict(self) -> str:
        """Who leads, and whether by more than the seeds differ."""
        measure = "ami" if "ami" in self.runs else "modularity"
        ranked = self.summary[measure].fillna(0).sort_values("mean", ascending=False, kind="stable")
        (first, (best, spread)), *others = ranked.iterrows()
        on = "AMI" if measure == "ami" else "modularity, the only score that needs no labels"
        if not others:
            return f"{first} scores {best:.3f} on {on}."
        second, (next_best, next_spread) = others[0]
        scores = f"{best:.3f} against {next_best:.3f}"
        if best - next_best <= max(np.hypot(spread, next_spread), 0.005):
            return f"{first} is level with {second} on {on}: {scores}."
        return f"{first} leads {second} on {on}: {scores}."


def run_trial(graph: Graph, trial: Mapping[str, Any], progress: Progress = silent) -> Result:
    settings = dict(trial)
    if "noise" in settings:
        from engine.sources import add_noise

        graph = add_noise(graph, settings.pop("noise"), seed=settings.get("seed", 0))
    return cluster(graph, progress=progress, **settings)


def measures(result: Result, clean: Graph) -> dict[str, float]:
    """Modularity is that on the graph before any noise was added, so that trials can be compared."""
    row = {"clusters": result.k, "seconds": result.seconds, **result.scores}
    row["modularity"] = modularity(clean.adjacency, result.clusters)
    if result.contraction:
        row |= {"edges_kept": result.contraction.edges_kept, "core_spread": result.contraction.core_spread}
    return row


def one_of(progress: Progress, done: int, total: int, message: str) -> Progress:
    """A callback for one of several runs, which shows `message` in place of the run's own."""
    return lambda step: progress(Step((done + step.fraction) / total, message))


@takes_cluster_settings
def compare(
    graph: Any,
    contenders: Iterable[str] | Mapping[str, Mapping[str, Any]],
    seeds: int = 3,
    progress: Progress = silent,
    **settings: "Unpack[options.Trial]",
) -> Comparison:
    """Score several methods, or several settings of one, on the same graph.

    Parameters
    ----------
    graph : Graph, networkx or igraph graph, square matrix, pandas edge list or PyG data
        The graph.
    contenders : list of str, or dict
        The names of methods, or for each name of your own the settings of `cluster`.
    seeds : int
        How many times to run each contender, with seeds counting up from its own.
    progress : callable, optional
        Called with each `Step` of the work. Raising in it cancels the call.
    **settings
        Those of `cluster`, for every contender that does not set them itself.

    Returns
    -------
    Comparison
        `runs` has a row a run, `summary` the means and deviations, and `verdict` a sentence on who leads.

    Examples
    --------
    >>> comparison = engine.compare(engine.example_graph("karate"), ["leiden", "spectral"], seeds=2, k=2)
    >>> list(comparison.summary.index)
    ['leiden', 'spectral']
    """
    graph, seeds = as_graph(graph), RepeatSettings(seeds).seeds
    if not isinstance(contenders, Mapping):
        names = [contenders] if isinstance(contenders, str) else contenders
        contenders = {RunSettings(method=name).method: {"method": name} for name in names}
    if not contenders:
        raise InputError("Choose at least one contender.")
    rows: list[dict[str, Any]] = []
    clusters: dict[str, np.ndarray] = {}
    for name, own in contenders.items():
        trial: dict[str, Any] = {**settings, **own}
        for seed in range(trial.get("seed", 0), trial.get("seed", 0) + seeds):
            watch = one_of(progress, len(rows), seeds * len(contenders), f"{name}, seed {seed}")
            result = run_trial(graph, {**trial, "seed": seed}, watch)
            rows.append({"name": name, "seed": seed} | measures(result, graph))
            clusters.setdefault(name, result.clusters)
    return Comparison(pd.DataFrame(rows), clusters)
