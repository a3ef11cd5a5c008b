"""Methods and saved settings side by side."""

from typing import Any

import streamlit as st

import engine
from dashboard.figures import evidence
from dashboard.frame import runs, workspace
from dashboard.parts import chart
from dashboard.views.compare import common
from engine.ceegcn.settings import PRESETS
from engine.clustering.methods import METHODS
from engine.core.graph import Graph
from engine.core.scores import renumbered
from engine.drawing import palette
from engine.evidence.trials import Comparison

OPENING = ["CeeGCN", "Leiden", "Leiden, log weights", "Spectral, log weights"]


def show(graph: Graph) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        offered = _contenders()
        chosen = st.multiselect(
            "Contenders",
            list(offered),
            OPENING,
            key="contenders",
            persist_state="session",
            help="Each method has its settings from the Train page. Earlier runs bring their own.",
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seeds = common.k_and_seeds()
        outcome = common.button(
            "compare", "Compare", engine.compare, graph, {name: offered[name] for name in chosen}, seeds
        )
    if comparison := outcome():
        st.markdown(comparison.verdict)
        common.scoreboard(comparison, "methods")
        _flows(comparison)


def _contenders() -> dict[str, dict[str, Any]]:
    offered = {method.title: runs.settings(name) for name, method in METHODS.items()}
    offered |= {f"{title}, log weights": offered[title] | {"weights": "log"} for title in ("Leiden", "Spectral")}
    offered["CeeGCN as printed"] = offered["CeeGCN"] | PRESETS["paper"]
    return offered | {runs.title(number): result.settings for number, result in workspace.runs().items()}


def _flows(comparison: Comparison) -> None:
    names = list(comparison.clusters)
    if len(names) < 2:
        return
    st.markdown("**Which nodes moved**")
    with st.container(horizontal=True):
        left = comparison.clusters[st.selectbox("From", names, help="The clusters on the left, of the first seed.")]
        right = comparison.clusters[
            st.selectbox("To", names, 1, help="The clusters on the right, coloured like their best matches.")
        ]
    numbers = workspace.colour_numbers(left)
    matched = renumbered(right, numbers)
    figure = evidence.flows(palette.by_number(left, numbers), palette.by_number(right, matched))
    chart.show(figure, "flows", "Nodes from one clustering to another")
    moved = (matched != numbers).nonzero()[0]
    st.button(
        f"Select the {len(moved):,} nodes that moved", on_click=workspace.select, args=(moved,), disabled=not len(moved)
    )
