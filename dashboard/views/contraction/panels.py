"""The Contraction page's two halves: the settings, and the nodes that they keep."""

import numpy as np
import streamlit as st

import engine
from dashboard.figures import training
from dashboard.frame import controls, runs, work
from dashboard.parts import chart, networks
from dashboard.views.contraction.settings import ContractionViewSettings
from engine.ceegcn.settings import ContractionSettings
from engine.clustering.settings import RunSettings
from engine.core.graph import Graph
from engine.core.problem import Contraction
from engine.drawing import palette


def settings(graph: Graph) -> None:
    controls.widgets(ContractionSettings, "epsilon", "phi")
    runs.keep_control(graph)
    controls.widgets(ContractionSettings, "threshold", "cores")
    if graph.labels is not None:
        controls.widget(ContractionViewSettings, "colour")


def outcome(graph: Graph) -> None:
    run, own = controls.read(RunSettings), controls.read(ContractionSettings)
    contraction = work.compute("Contracting", engine.contract, graph, run.k, run.seed, **own.as_dict())
    if contraction is None:
        return
    _figures(graph, contraction)
    colouring = training.roles(contraction)
    if graph.labels is not None and controls.value(ContractionViewSettings, "colour") == "label":
        colouring = palette.by_label(graph.labels)
        st.caption("Cores are drawn large.")
    networks.coloured_network(graph, colouring, "contraction", stressed=contraction.cores, height=420)
    chart.show(training.importance_curve(contraction), "importance", "Nodes' importance against the threshold")


def _figures(graph: Graph, contraction: Contraction) -> None:
    with st.container(horizontal=True):
        st.metric("Nodes kept", f"{contraction.kept.mean():.0%}")
        st.metric("Edges kept", f"{contraction.edges_kept:.0%}", help="Training takes time in proportion to this.")
        st.metric("Cores", len(contraction.cores))
        st.metric(
            "Spread of cores",
            f"{contraction.core_spread:.2f}",
            help="The mean distance between two cores, where an edge of mean weight is 1 long.",
        )
        st.metric(
            "Strength of cores",
            f"{graph.strengths[contraction.cores].mean() / graph.strengths.mean():.1f}×",
            help="Their mean total weight, as a multiple of an average node's.",
        )
        if graph.labels is not None:
            reached, every = (_label_count(labels) for labels in (graph.labels[contraction.cores], graph.labels))
            st.metric("Labels reached", f"{reached} of {every}", help="How many true labels have a core among them.")


def _label_count(labels: np.ndarray) -> int:
    return len(set(labels) - {None})
