"""What a new run takes over from the earlier runs of its graph: colours, and the names of clusters that it matches."""

import contextlib
from dataclasses import replace

import numpy as np

from dashboard.storage.database import StorageError
from dashboard.storage.library import Library
from engine.core.scores import matches
from engine.drawing import palette
from engine.results.result import Result

MIN_OVERLAP = 0.5  # two clusters are the same one if they have more than this share of their nodes in common
MAX_RUNS_ASKED = 5


def following(library: Library, graph: str, new: Result, keep_colours: bool = False) -> Result:
    """The shown run is asked first, then the latest ones that have names, so that a run at another K loses none."""
    with contextlib.suppress(StorageError):  # an earlier run's damaged file must not cost the new one
        return _following(library, graph, new, keep_colours)
    return new


def _following(library: Library, graph: str, new: Result, keep_colours: bool) -> Result:
    entry, runs = library.graph_entry(graph), library.runs(graph)
    shown = runs.get(entry.shown_run or 0) if entry else None
    if shown and not keep_colours and not new.colour_numbers:
        new = replace(new, colour_numbers=palette.colours_following(new, library.load_run(shown, new.graph)))
    named = sorted((run for run in runs.values() if run.names), key=lambda run: (run is not shown, -run.number))
    names = dict(new.cluster_names)
    for run in named[:MAX_RUNS_ASKED]:
        for cluster, name in matched_names(new, library.load_run(run, new.graph)).items():
            if cluster not in names and (not name or name not in names.values()):
                names[cluster] = name  # an empty one too: a name that the user cleared must not come back
    return replace(new, cluster_names=names)


def matched_names(new: Result, before: Result) -> dict[int, str]:
    both = new.is_main & before.is_main
    names = {}
    for cluster, former in matches(new.clusters[both], before.clusters[both]).items() if both.any() else ():
        if former in before.cluster_names:
            now, then = new.clusters == cluster, before.clusters == former
            if np.count_nonzero(now & then) > MIN_OVERLAP * np.count_nonzero(now | then):
                names[cluster] = before.cluster_names[former]
    return names
