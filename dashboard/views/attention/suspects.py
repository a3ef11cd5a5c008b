"""The edges that look most like noise."""

import numpy as np
import streamlit as st

from dashboard.figures import attention
from dashboard.frame import controls, work, workspace
from dashboard.parts import chart, tables
from dashboard.views.attention.settings import AttentionSettings
from engine import explain
from engine.clustering.methods import METHODS
from engine.exports.text import denoised_edges
from engine.results.result import Result

SUSPECTS_LISTED = 500


def show(result: Result) -> None:
    graph, selection = result.graph, workspace.selection(result.graph)
    assert result.noise_score is not None
    listing, overview = st.columns([3, 2], gap="medium")
    with listing:
        edges = explain.suspect_edges(result, SUSPECTS_LISTED, selection)
        ends = np.stack([graph.edges.source[edges], graph.edges.target[edges]], 1)
        rows = result.edges.iloc[edges].assign(
            source=graph.display_names[ends[:, 0]], target=graph.display_names[ends[:, 1]]
        )
        rows = rows.drop(columns="refined_weight").dropna(axis="columns")
        tables.table(
            rows,
            "suspects",
            height=390,
            on_select=lambda: workspace.select(ends[st.session_state["suspects"]["selection"]["rows"]].ravel(), graph),
        )
        how = (
            "how unlike real edges it looks, and how far apart its ends are in the embedding"
            if METHODS[result.method].has_attention
            else "1 − the Jaccard overlap of its ends"
        )
        whose = " of the selected nodes" if len(selection) else ""
        st.caption(f"The most suspect edges{whose}. An edge's noise score is {how}.")
    with overview:
        if (auc := explain.noise_auc(result)) is not None:
            st.markdown(f"A planted edge scores above a real one **{auc:.0%}** of the time.")
        chart.show(
            attention.noise_scores(result.noise_score, graph.planted_noise), "noise_scores", "Edges by noise score"
        )
        share = controls.widget(AttentionSettings, "dropped")
        st.download_button(
            "Download the denoised graph",
            work.on_demand(denoised_edges, result, share),
            "denoised.csv",
            icon=":material/download:",
            on_click="ignore",
        )
