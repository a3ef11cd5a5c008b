"""Two runs from the library as they were, of any graphs, on the nodes that they share."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.figures import evidence
from dashboard.frame import controls, titles, workspace
from dashboard.frame.state import tab
from dashboard.parts import chart, scores, tables
from dashboard.storage.entries import GraphEntry, RunEntry
from engine.core.graph import Graph
from engine.core.scores import renumbered
from engine.core.settings import Settings, setting
from engine.drawing import palette
from engine.results.result import Result

MAX_ROWS = 5_000


@dataclass(frozen=True)
class EarlierSettings(Settings, link="earlier"):
    source: str | None = setting(None, "From", "The run on the left. It may be of any graph in your library.")
    target: str | None = setting(None, "To", "The run on the right, coloured like its best matches.")


def show(graph: Graph) -> None:
    listed = _library_runs()
    if len(listed) < 2:
        st.info("This needs two runs. They may be of different graphs, such as two periods of the same traffic.")
        return
    captions = {key: f"{entry.title} · {titles.of_run(run)}" for key, (entry, run) in listed.items()}
    latest, *others = captions
    left, right = st.columns(2)
    with left:
        source = controls.choice(EarlierSettings, "source", {key: captions[key] for key in (*others, latest)})
    with right:
        target = controls.choice(EarlierSettings, "target", captions)
    library = tab().library
    before, after = (
        library.load_run(run, library.load_graph(entry)) for entry, run in map(listed.__getitem__, (source, target))
    )
    _differences(before, after, graph)


def _library_runs() -> dict[str, tuple[GraphEntry, RunEntry]]:
    """The open graph's come first, and the latest first."""
    library = tab().library
    found = [(entry, run) for entry in library.graphs() for run in library.runs(entry.id).values()]
    found.sort(key=lambda pair: (pair[0].id != tab().graph_id, -pair[1].created))
    return {f"{entry.id}-{run.number}": (entry, run) for entry, run in found}


def _differences(before: Result, after: Result, open_graph: Graph) -> None:
    in_after = pd.Index(after.graph.ids).get_indexer(before.graph.ids)
    shared = np.flatnonzero(in_after >= 0)
    one = shared[before.is_main[shared] & after.is_main[in_after[shared]]]
    other = in_after[one]
    if not len(one):
        st.info("These runs have no node in common that both put in a cluster. Nodes are matched by their ids.")
        return
    numbers = np.array(before.colour_numbers or range(before.k))[before.main_clusters[one]]
    matched = renumbered(after.clusters[other], numbers)
    moved = matched != numbers
    with scores.line("earlier"):
        st.metric("In both graphs", f"{len(shared):,}", help="Nodes are matched by their ids.")
        st.metric("Clustered in both", f"{len(one):,}", help="The others are in a small piece, or have no edge.")
        st.metric("Moved", f"{moved.sum():,}", help="To another cluster than the best match of their own.")
        st.metric("Only on the left", f"{before.graph.n_nodes - len(shared):,}", help="Not in the other graph.")
        st.metric("Only on the right", f"{after.graph.n_nodes - len(shared):,}", help="Not in the other graph.")
    left, right = palette.by_cluster(before), palette.by_cluster(after)
    shade_of = dict(zip(after.clusters[other].tolist(), matched.tolist(), strict=True))
    colours = [palette.colour(shade_of.get(group, 0)) for group in range(len(right.names))]
    sides = replace(left, groups=left.groups[one]), replace(right, groups=right.groups[other], colours=colours)
    chart.show(evidence.flows(*sides), "earlier_flows", "The shared nodes, from one run's clusters to the other's")
    if moved.any():
        here = pd.Index(open_graph.ids).get_indexer(before.graph.ids[one[moved]])
        label = f"Select the {(here >= 0).sum():,} of them that are in the open graph"
        st.button(label, on_click=workspace.select, args=(here[here >= 0],), disabled=not (here >= 0).any())
        columns = {"node": before.graph.display_names[one], "from": sides[0].node_names, "to": sides[1].node_names}
        tables.table(pd.DataFrame(columns)[moved][:MAX_ROWS], "earlier_moved")
