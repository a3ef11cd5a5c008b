"""The longitude and latitude view of a vessel graph, tied to the shared selection."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import escape
from dashboard.figures import tracks
from dashboard.frame import workspace
from dashboard.parts import chart
from engine.core.graph import Graph
from engine.drawing import palette
from engine.sources.vessels import encounters

FIXES = 20_000
ENCOUNTERS = 1_500


def show(graph: Graph) -> None:
    """For a graph with `tracks`. Selecting the two ends of an edge, here or anywhere, shows when and where they met."""
    colouring = workspace.cluster_colouring() if workspace.is_current(graph) else None
    colouring = colouring or palette.unclustered(graph)
    selection = workspace.selection(graph)
    met = encounters.meetings(graph, *selection) if len(selection) == 2 else None
    outline = encounters.outline(graph, FIXES, selection)
    figure = tracks.vessel_map(outline, _sample(graph), graph.display_names, colouring, selection, met)
    _edge_picker(graph, selection)
    chart.show(figure, "vessel_map", "Vessel tracks and encounters by longitude and latitude", partial(_select, graph))
    assert graph.tracks is not None
    some = f" Tracks are drawn for {len(outline):,} of {len(graph.tracks):,} fixes." * (
        len(outline) < len(graph.tracks)
    )
    st.caption(f"Dots are vessels at their last position; diamonds are a sample of encounters. Click either.{some}")
    if met is not None:
        _meetings(met, graph.display_names[selection])


def _sample(graph: Graph) -> pd.DataFrame:
    if st.session_state.get("encounters", (None,))[0] is not graph:
        st.session_state["encounters"] = graph, encounters.sample(graph, ENCOUNTERS)
    return st.session_state["encounters"][1]


def _select(graph: Graph, points: list[dict[str, Any]]) -> None:
    data = [point.get("customdata") or [] for point in points]
    picked = [list(nodes.values()) if isinstance(nodes, dict) else nodes for nodes in data]
    vessels = [nodes[0] for nodes in picked if len(nodes) == 1]
    workspace.select(vessels or [node for nodes in picked for node in nodes], graph)


def _edge_picker(graph: Graph, selection: np.ndarray) -> None:
    """The heaviest edges: of the selected vessels, if there are any."""
    source, target, weight = graph.edges
    offered = np.flatnonzero(np.isin(source, selection) | np.isin(target, selection) | (len(selection) == 0))
    offered = offered[np.argsort(-weight[offered], kind="stable")[:200]]
    names = graph.display_names
    captions = {int(edge): f"{names[source[edge]]} and {names[target[edge]]} ({weight[edge]:g})" for edge in offered}

    def pick() -> None:
        edge, st.session_state["vessel_edge"] = st.session_state["vessel_edge"], None
        if edge is not None:
            workspace.select([source[edge], target[edge]], graph)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Show where two vessels met",
            list(captions),
            index=None,
            format_func=captions.__getitem__,
            key="vessel_edge",
            on_change=pick,
            placeholder="Pick an edge",
            help="The heaviest edges, with their weights. Select a vessel first to list its own.",
        )
        if len(selection):
            st.button("Show all vessels", on_click=workspace.select, args=([], graph), help="Clears the selection.")


def _meetings(met: pd.DataFrame, names: np.ndarray) -> None:
    times = {0: "never met", 1: "met once"}.get(len(met), f"met {len(met):,} times")
    st.markdown(f"**{escape.markdown(names[0])}** and **{escape.markdown(names[1])}** {times}.")
    if len(met):
        columns = {
            "time": st.column_config.DatetimeColumn("Time (UTC)", format="YYYY-MM-DD HH:mm:ss"),
            "lat": st.column_config.NumberColumn("Latitude", format="%.4f"),
            "lon": st.column_config.NumberColumn("Longitude", format="%.4f"),
            "km_apart": st.column_config.NumberColumn("Apart (km)", format="%.2f"),
        }
        st.dataframe(met, hide_index=True, column_config=columns, height=min(250, 38 + 35 * len(met)))
