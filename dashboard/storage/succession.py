"""What a new run takes over from the earlier runs of its graph: colours, and the names of clusters that it matches."""

import contextlib
from dataclasses import replace

from dashboard.storage.database import StorageError
from dashboard.storage.library import Library
from engine.results.result import Result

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
        new = replace(new, colour_numbers=new.colours_following(library.load_run(shown, new.graph)))
    named = sorted((run for run in runs.values() if run.names), key=lambda run: (run is not shown, -run.number))
    names = dict(new.cluster_names)
    for run in named[:MAX_RUNS_ASKED]:
        for cluster, name in new.names_following(library.load_run(run, new.graph)).items():
            if cluster not in names and (not name or name not in names.values()):
                names[cluster] = name  # an empty one too: a name that the user cleared must not come back
    return new.renamed(names)
