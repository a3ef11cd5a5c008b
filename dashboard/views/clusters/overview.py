"""The clusters at a glance: the network, a card for each, and whether they are better than chance."""

import contextlib
from collections.abc import Iterator

import streamlit as st

import engine
from dashboard import escape
from dashboard.frame import controls, hosting, work, workspace
from dashboard.parts import networks, scores, tables
from dashboard.parts.picture import looks
from dashboard.views.clusters import cards, slider
from dashboard.views.clusters.settings import ClustersSettings
from engine.results.result import Result

MAX_EDGES_TESTED_UNASKED = 0 if hosting.CLASSROOM else 200_000
HEIGHT = 455


def show(result: Result) -> None:
    with beside_the_cards(result):
        with st.container(horizontal=True, vertical_alignment="center"):
            chosen = looks.choose(result.graph, result)
        networks.network(result.graph, result, chosen, "network", HEIGHT)
    scores.headline(result)
    for note in result.notes:
        st.caption(escape.markdown(note))
    _chance(result)
    selection = workspace.selection(result.graph)
    listing = st.expander(
        "The selected nodes, or all, as a table", icon=":material/table:", key="node_table", on_change="rerun"
    )
    if listing.open:
        with listing:
            tables.table(result.nodes.iloc[selection] if len(selection) else result.nodes, "nodes")


@contextlib.contextmanager
def beside_the_cards(result: Result) -> Iterator[None]:
    picture, listing = st.columns([7, 3])
    with picture:
        yield
    with listing, st.container(key="card_column"):
        cards.show(result)


def _chance(result: Result) -> None:
    # A test at every stop of the K slider would keep the slider waiting.
    is_quick = result.graph.n_edges <= MAX_EDGES_TESTED_UNASKED and slider.is_kept(result)
    if is_quick or controls.widget(ClustersSettings, "shuffle"):
        unnamed = result.renamed({})  # so that renaming a cluster does not repeat the test
        if test := work.compute("Clustering shuffles of the graph", engine.shuffle_test, unnamed, patience=0):
            (st.success if test.is_better else st.warning)(test.verdict)
