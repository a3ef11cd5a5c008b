"""The map of a vessel graph, tied to the shared selection."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import escape
from dashboard.figures import tracks
from dashboard.frame import workspace
from dashboard.parts import chart
from engine.core.cache import fingerprint
from engine.core.graph import Graph
from engine.drawing import palette, sea
from engine.geography import coast
from engine.sources.vessels import encounters

MAX_OFFERED = 200  # edges in the list
MAX_VESSELS_OFFERED = 3_000


def show(graph: Graph) -> None:
    """For a graph with `tracks`. The view is fitted to the selection, wherever that was made."""
    colouring, clusters = _grouping(graph)
    selection, waters = workspace.selection(graph), _waters(graph)
    met = encounters.meetings(graph, *selection) if len(selection) == 2 else None
    with st.container(horizontal=True, vertical_alignment="center"):
        _pickers(graph, colouring, clusters, selection)
        sent = "Your browser fetches them from openstreetmap.org, which learns what area you are looking at."
        tiles = st.toggle("Online tiles", key="online tiles", help=sent)  # no link can turn this on
    view = waters.view(selection if len(selection) else np.flatnonzero(clusters >= 0), tracks.ASPECT)
    scene = waters.scene(view, colouring, hot_spots(graph, clusters), selection)
    figure = tracks.vessel_map(scene, graph.display_names, colouring, selection, met, tiles)
    chart.show(figure, "vessel_map", "A map of the vessels' tracks and hot spots", partial(_select, graph, clusters))
    st.caption(
        "Circles are where vessels meet most, and dots where each usually is. Click either to zoom to it. "
        f"{scene.note} {tracks.TILES_CREDIT if tiles else coast.CREDIT}"
    )
    if met is not None:
        _meetings(met, graph.display_names[selection])


def hot_spots(graph: Graph, clusters: np.ndarray) -> pd.DataFrame:
    waters, key = _waters(graph), fingerprint(clusters)
    if st.session_state.get("hot spots", (None, None))[:2] != (waters, key):
        st.session_state["hot spots"] = waters, key, waters.hot_spots(clusters)
    return st.session_state["hot spots"][2]


def _waters(graph: Graph) -> sea.Waters:
    assert graph.tracks is not None
    if "waters" not in st.session_state or st.session_state["waters"].fixes is not graph.tracks:
        st.session_state["waters"] = sea.Waters(graph, graph.tracks)
    return st.session_state["waters"]


def _grouping(graph: Graph) -> tuple[palette.Colouring, np.ndarray]:
    """By cluster, or else by label; and each node's group, or −1 for those that are left over."""
    if workspace.is_current(graph) and (result := workspace.result()):
        return palette.by_cluster(result), result.main_clusters
    colouring = palette.unclustered(graph)
    rest = len(colouring.names) - 1 if colouring.title else -1
    return colouring, np.where(colouring.groups == rest, -1, colouring.groups)


def _select(graph: Graph, clusters: np.ndarray, points: list[dict[str, Any]]) -> None:
    data = [point.get("customdata") or [] for point in points]
    picked = [list(pair.values()) if isinstance(pair, dict) else pair for pair in data if pair]
    vessels, groups = ([number for kind, number in picked if kind == wanted] for wanted in ("vessel", "cluster"))
    workspace.select(vessels or np.flatnonzero(np.isin(clusters, groups)), graph)


def _pickers(graph: Graph, colouring: palette.Colouring, clusters: np.ndarray, selection: np.ndarray) -> None:
    def picker(label: str, captions: dict[int, str], nodes_of: Any, help: str) -> None:
        def pick() -> None:
            chosen, st.session_state[label] = st.session_state[label], None
            if chosen is not None:
                workspace.select(nodes_of(chosen), graph)

        unlabelled: dict[str, Any] = {"placeholder": label, "label_visibility": "collapsed"}
        st.selectbox(label, list(captions), None, captions.__getitem__, label, help, pick, **unlabelled)

    names, (source, target, weight) = graph.display_names, graph.edges
    if colouring.title:
        groups = {group: colouring.names[group] for group in np.unique(clusters[clusters >= 0]).tolist()}
        label = f"Zoom to a {colouring.title.lower()}"
        picker(label, groups, lambda group: np.flatnonzero(clusters == group), "It selects its vessels in every view.")
    busiest = np.argsort(-graph.strengths, kind="stable")[:MAX_VESSELS_OFFERED].tolist()
    picker("Zoom to a vessel", {node: names[node] for node in busiest}, lambda node: [node], "The busiest come first.")
    offered = np.flatnonzero(np.isin(source, selection) | np.isin(target, selection) | (len(selection) == 0))
    offered = offered[np.argsort(-weight[offered], kind="stable")[:MAX_OFFERED]]
    picker(
        "Where two vessels met",
        {int(edge): f"{names[source[edge]]} and {names[target[edge]]} ({weight[edge]:g})" for edge in offered},
        lambda edge: [source[edge], target[edge]],
        "The heaviest edges, with their weights. Select a vessel first to list its own.",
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
