"""The alluvial diagram, and naming a cluster."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard.figures import timeline
from dashboard.frame import timelines, workspace
from dashboard.frame.state import tab
from dashboard.parts import chart
from engine.temporal.history import Timeline


def show(days: Timeline) -> None:
    def select(points: list[dict[str, Any]]) -> None:
        data = [point["customdata"] for point in points if point.get("customdata")]
        blocks = [list(pair.values()) if isinstance(pair, dict) else pair for pair in data]
        workspace.select(np.flatnonzero(np.sum([days.clusters[period] == cluster for period, cluster in blocks], 0)))

    selection = workspace.selection()
    figure = timeline.alluvial_diagram(days, int(selection[0]) if len(selection) == 1 else None)
    chart.show(figure, "alluvial", "Each period's clusters, and the nodes that flow between them", select)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("A block is a cluster in one period, as tall as it has nodes. Click it to select them.")
        with st.popover("Rename a cluster", icon=":material/edit:"):
            _renamer(days)


def _renamer(days: Timeline) -> None:
    cluster = int(st.number_input("Cluster", 0, days.n_clusters - 1, help="By number, in order of appearance."))
    key = f"timeline name {tab().graph_id} {cluster} {days.name_of(cluster)}"
    st.text_input(
        "Name",
        days.name_of(cluster),
        max_chars=80,
        key=key,
        on_change=lambda: timelines.rename_cluster(cluster, st.session_state[key]),
        help="It holds in every period, and in the exports.",
    )
