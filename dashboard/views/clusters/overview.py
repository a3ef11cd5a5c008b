"""The clusters at a glance: scores, the embedding, the network, sizes and labels."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

import engine
from dashboard import escape
from dashboard.figures import clusters, nodes
from dashboard.frame import controls, hosting, work, workspace
from dashboard.parts import chart, downloads, levels, networks, scores, tables
from dashboard.views.clusters import slider
from dashboard.views.clusters.settings import ClustersSettings
from engine.clustering.methods import METHODS
from engine.drawing import palette, projection
from engine.results.result import Result

MAX_EDGES_TESTED_UNASKED = 0 if hosting.CLASSROOM else 200_000


def show(result: Result) -> None:
    scores.headline(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        colouring = _colouring(result)
        if result.embedding is not None:
            with st.popover("UMAP settings", icon=":material/tune:"):
                controls.widgets(projection.UmapSettings)
        downloads.export_button(result, "nodes.csv", "Download the clusters (CSV)")
    left, right = st.columns(2)
    with right:
        networks.coloured_network(result.graph, colouring, "network", height=400)
    with left:
        _embedding(result, colouring)
    _counts(result)
    _evidence(result)
    selection = workspace.selection(result.graph)
    listing = st.expander(
        "The selected nodes, or all, as a table", icon=":material/table:", key="node_table", on_change="rerun"
    )
    if listing.open:
        with listing:
            tables.table(result.nodes.iloc[selection] if len(selection) else result.nodes, "nodes")


def _colouring(result: Result) -> palette.Colouring:
    if result.graph.labels is None:
        return palette.by_cluster(result)
    choice = controls.widget(ClustersSettings, "colour", label_visibility="collapsed", width=220)
    if choice == "label":
        return palette.by_label(result.graph.labels)
    return palette.by_mistake(result) if choice == "mistakes" else palette.by_cluster(result)


def _embedding(result: Result, colouring: palette.Colouring) -> None:
    if result.embedding is None:
        st.info(f"{METHODS[result.method].title} has no embedding to project.")
        return
    shown, settings = projection.shown_nodes(result), controls.read(projection.UmapSettings)
    points, picture, xy = result.embedding[shown], st.container(), None
    if len(shown) >= projection.MIN_UMAP_POINTS and (
        not hosting.CLASSROOM or controls.widget(ClustersSettings, "umap")
    ):
        xy = work.compute("PCA is shown while UMAP is computed", projection.umap, points, settings, patience=0)
    with picture:
        placed = projection.pca(points, settings.dimensions) if xy is None else xy
        figure = nodes.points(result.graph, shown, placed, colouring, workspace.selection(result.graph), height=400)
        networks.pickable(figure, result.graph, "embedding", "The embedding, projected")
        st.caption(f"{'PCA' if xy is None else 'UMAP'} of the embedding. {projection.sample_note(result, shown)}")


def _counts(result: Result) -> None:
    colouring = palette.by_cluster(result)

    def select(picked: list[dict[str, Any]]) -> None:
        workspace.select(np.flatnonzero(np.isin(colouring.groups, [bar["y"] for bar in picked])), result.graph)

    left, right = st.columns(2)
    with left:
        st.markdown("**Sizes**", help="Click a bar to select its cluster.")
        chart.show(clusters.sizes(colouring), "sizes", "The clusters' sizes", select)
    if result.graph.labels is not None:
        with right:
            st.markdown("**True labels against clusters**", help="The shade is the share of a label's nodes.")
            chart.show(
                clusters.confusion(palette.by_label(result.graph.labels), colouring), "confusion", "Confusion matrix"
            )


def _evidence(result: Result) -> None:
    left, right = st.columns(2)
    with left:
        st.markdown(
            "**Better than chance?**", help="The same method is run on graphs with the same degrees and no structure."
        )
        for note in result.notes:
            st.caption(escape.markdown(note))
        # A test at every stop of the K slider would keep the slider waiting.
        is_quick = result.graph.n_edges <= MAX_EDGES_TESTED_UNASKED and slider.is_kept(result)
        if is_quick or controls.widget(ClustersSettings, "shuffle"):
            unnamed = replace(result, cluster_names={})  # so that renaming a cluster does not repeat the test
            if test := work.compute("Clustering shuffles of the graph", engine.shuffle_test, unnamed, patience=0):
                (st.success if test.is_better else st.warning)(test.verdict)
    with right:
        levels.support(result)
