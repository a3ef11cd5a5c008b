"""The map and the network, period by period."""

import streamlit as st

from dashboard.figures import timeline
from dashboard.frame import work, workspace
from dashboard.parts import chart
from engine.geography import coast
from engine.temporal.film import film
from engine.temporal.flows import ABSENT
from engine.temporal.history import Timeline


def show(days: Timeline) -> None:
    if (frames := work.compute("Drawing each period", film, days.graph, days.without_graph())) is None:
        return
    figure = timeline.animation(days, frames, workspace.selection())
    chart.show(figure, "animation", "The clusters in each period, with a slider for time")
    active = int((days.clusters != ABSENT).any(0).sum())
    some = f"A random {len(frames.nodes):,} of {active:,} nodes are drawn. " * (len(frames.nodes) < active)
    on_map = f" On the map each vessel is at its usual place in the period. {coast.CREDIT}" * bool(frames.view)
    st.caption(f"{some}The network gathers the nodes by cluster, with a sample of the period's edges.{on_map}")
