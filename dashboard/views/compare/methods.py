"""Methods and saved settings side by side."""

import streamlit as st

import engine
from dashboard import escape
from dashboard.figures import evidence
from dashboard.frame import controls, page, work, workspace
from dashboard.frame.studies import Study
from dashboard.parts import chart, other_clusters
from dashboard.views.compare import common, contenders
from dashboard.views.compare.settings import CompareSettings
from engine.core.graph import Graph
from engine.core.scores import renumbered
from engine.evidence.trials import Comparison
from engine.jobs import Call


def show(graph: Graph) -> None:
    asked = [key for key in controls.value(CompareSettings, "contenders").split(",") if key]
    offered = contenders.offered(asked)
    if not offered.keys() >= set(asked):  # so that the user is told of a link's bad ones only once
        controls.write(CompareSettings, {"contenders": ",".join(key for key in asked if key in offered)})
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keys = controls.several(CompareSettings, "contenders", {key: one.title for key, one in offered.items()})
        chosen = dict(offered[key] for key in keys)
        seeds = common.k_and_seeds()
        request = {"contenders": list(chosen), "seeds": seeds, "settings": chosen}
        study = Study("compare", f"Comparison of {'; '.join(chosen)}", request)
        common.button(study, "Compare", Call(engine.compare, (graph, chosen, seeds)))
    if comparison := study.outcome(stale_in=page.status_line()):
        st.markdown(escape.markdown(comparison.verdict))
        common.scoreboard(comparison, "methods")
        _flows(graph, comparison)
    elif not work.running(study.kind):
        st.caption("Press **Compare** to run each contender with several seeds, and see which finds the best clusters.")


def _flows(graph: Graph, comparison: Comparison) -> None:
    names = list(comparison.clusters)
    if len(names) < 2:
        return
    st.markdown("**Which nodes moved**")
    with st.container(horizontal=True):
        left, right = (
            comparison.clusters[names[controls.choice(CompareSettings, side, dict(enumerate(names)))]]
            for side in ("source", "target")
        )
    numbers = workspace.colour_numbers(left)
    matched = renumbered(right, numbers)
    figure = evidence.flows(
        other_clusters.colouring(graph, left, numbers, "the first one's"),
        other_clusters.colouring(graph, right, matched, "the second one's"),
    )
    chart.show(figure, "flows", "Nodes from one clustering to another")
    moved = (matched != numbers).nonzero()[0]
    if len(moved):
        st.button(f"Select the {len(moved):,} nodes that moved", on_click=workspace.select, args=(moved,))
    else:
        st.caption("No node moved.")
