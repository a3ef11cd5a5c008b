"""The paper's experiments, each one click."""

import streamlit as st

import engine
from dashboard.figures import evidence
from dashboard.frame import runs
from dashboard.parts import chart, tables
from dashboard.views.compare import common
from engine.core.graph import Graph
from engine.evidence.experiments import EXPERIMENTS


def show(graph: Graph) -> None:
    with st.container(horizontal=True):
        seeds = common.k_and_seeds()
    settings = runs.settings("ceegcn")
    for name, experiment in EXPERIMENTS.items():
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                outcome = common.button(name, experiment.title, engine.experiment, graph, name, seeds, **settings)
                st.caption(experiment.description)
            if comparison := outcome():
                common.scoreboard(comparison, name)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            outcome = common.button(
                "noisy attention", "Attention on noise", engine.attention_on_noise, graph, **settings
            )
            st.caption(
                "The paper's Table 5: with 10% noise added, the attention paid to noisy and to clean edges, by degree."
            )
        if (table := outcome()) is not None:
            picture, numbers = st.columns([3, 2])
            with picture:
                chart.show(evidence.attention_by_degree(table), "by_degree", "Attention on clean and noisy edges")
            with numbers:
                tables.table(table, "by_degree_table")
