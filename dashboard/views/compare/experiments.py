"""The paper's experiments, each one click."""

import streamlit as st

import engine
from dashboard.figures import evidence
from dashboard.frame import runs
from dashboard.frame.studies import Study
from dashboard.parts import chart, tables
from dashboard.views.compare import common
from engine.clustering.methods import DEFAULT_METHOD
from engine.core.graph import Graph
from engine.evidence.experiments import EXPERIMENTS
from engine.jobs import Call


def show(graph: Graph) -> None:
    with st.container(horizontal=True):
        seeds = common.k_and_seeds()
    settings = runs.settings(DEFAULT_METHOD)
    for name, experiment in EXPERIMENTS.items():
        study = Study(name, experiment.title, settings | {"seeds": seeds})
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center"):
                common.button(study, study.title, Call(engine.experiment, (graph, name), study.request))
                st.caption(experiment.description)
            if comparison := study.outcome():
                common.scoreboard(comparison, name)
    study = Study("noisy_attention", "Attention on noise", settings)
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            common.button(study, study.title, Call(engine.attention_on_noise, (graph,), settings))
            st.caption(
                "The paper's Table 5: with 10% noise added, the attention paid to noisy and to clean edges, by degree."
            )
        if (table := study.outcome()) is not None:
            picture, numbers = st.columns([3, 2])
            with picture:
                chart.show(evidence.attention_by_degree(table), "by_degree", "Attention on clean and noisy edges")
            with numbers:
                tables.table(table, "by_degree_table")
