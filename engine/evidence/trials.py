"""A trial is one run described by plain values: the settings of `engine.cluster`, and `noise` to add first."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from engine.clustering import cluster
from engine.clustering.methods import DEFAULT_METHOD, METHODS
from engine.clustering.settings import METHOD_SETTINGS, PresetSettings, RunSettings
from engine.core import options
from engine.core.errors import InputError
from engine.core.graph import Graph, as_graph
from engine.core.progress import Progress, Step, portion, silent
from engine.core.public import takes_settings
from engine.core.scores import modularity
from engine.core.settings import Settings, setting
from engine.evidence import verdict
from engine.evidence.held_out import hold_out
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
    subject: str = ""  # the contender that the verdict is about; by default the first
    variants: tuple[str, ...] = ()  # the others that use the subject's method
    untrained: np.ndarray | None = None  # the subject's first clusters without training

    @property
    def summary(self) -> pd.DataFrame:
        """The mean and standard deviation over seeds, one row a contender."""
        return self.runs.drop(columns="seed").groupby("name", sort=False).agg(["mean", "std"])

    @property
    def verdict(self) -> str:
        """How the subject scores against the best other method, how far they agree, and what training changed."""
        subject = self.subject or next(iter(self.clusters))
        others = [name for name in self.clusters if name != subject]
        rivals = [name for name in others if name not in self.variants] or others
        sentences = [
            verdict.on_scores(self.runs, subject, rivals),
            *verdict.on_agreement(self.clusters, subject, rivals),
        ]
        if self.untrained is not None:
            sentences.append(verdict.on_training(self.clusters[subject], self.untrained))
        return " ".join(sentences)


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
        `runs` has a row a run, `summary` the means and deviations, and `verdict` says in words how CeeGCN, or
        else the first contender, stands. Where labels are missing or barely follow the graph, `held_out` is the
        AUC for predicting a tenth of the edges from the clusters of the rest.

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
    planned = {name: {**settings, **own} for name, own in contenders.items()}
    trials = [
        (name, trial | {"seed": trial.get("seed", 0) + number})
        for name, trial in planned.items()
        for number in range(seeds)
    ]
    rows: list[dict[str, Any]] = []
    clusters: dict[str, np.ndarray] = {}
    for name, trial in trials:
        watch = one_of(portion(progress, 0, 0.5), len(rows), len(trials), f"{name}, seed {trial['seed']}")
        result = run_trial(graph, trial, watch)
        rows.append({"name": name, "seed": trial["seed"]} | measures(result, graph))
        clusters.setdefault(name, result.clusters)
    runs = pd.DataFrame(rows)
    if not verdict.labels_tell(runs):
        runs["held_out"] = _held_out_scores(graph, trials, seeds, portion(progress, 0.5, 0.95))
    methods = {name: METHODS[trial.get("method", DEFAULT_METHOD)] for name, trial in planned.items()}
    subject = next((name for name, method in methods.items() if method.has_attention), next(iter(methods)))
    variants = tuple(name for name, method in methods.items() if method is methods[subject] and name != subject)
    untrained = None
    if methods[subject].trains and planned[subject].get("epochs") != 0:
        watch = one_of(portion(progress, 0.95, 1), 0, 1, f"{subject}, untrained")
        untrained = run_trial(graph, planned[subject] | {"epochs": 0}, watch).clusters
    return Comparison(runs.dropna(axis="columns", how="all"), clusters, subject, variants, untrained)


def _held_out_scores(
    graph: Graph, trials: list[tuple[str, dict[str, Any]]], seeds: int, progress: Progress
) -> list[float]:
    """Every contender's n-th seed has the same edges hidden."""
    splits, scores = [hold_out(graph, number) for number in range(seeds)], []
    for done, (name, trial) in enumerate(trials):
        watch, split = one_of(progress, done, len(trials), f"{name}, with edges hidden"), splits[done % seeds]
        scores.append(split.auc(run_trial(split.rest, trial, watch).clusters) if split else np.nan)
    return scores
