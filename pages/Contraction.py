import streamlit as st

import engine
from dashboard.figures import training
from dashboard.frame import controls, page, runs, work
from dashboard.parts import chart, networks
from engine.ceegcn.settings import ContractionSettings
from engine.clustering.settings import RunSettings

EQUATIONS = r"""
**Cores.** The first is the node with the most weight, $\rho_i = \sum_j w_{ij}$. Each next one scores highest on

$$\varepsilon \operatorname{rank}(\rho_i) + (1 - \varepsilon) \operatorname{rank}(\theta_i)$$

where $\theta_i$ is its total distance to the cores so far, and an edge is $1/w$ long.

**Importance** is a node's best personalised PageRank over the cores. Nodes above the threshold are kept.

$$S = \varphi \, \big(I - (1 - \varphi)\, W D^{-1}\big)^{-1}$$
"""

with page.frame(
    "Contraction", "CeeGCN trains on the nodes around a few cores, and then clusters the whole graph.", EQUATIONS
):
    graph = page.require_graph()

    knobs, picture = st.columns([1, 3], gap="medium")
    with knobs:
        controls.widgets(ContractionSettings, "epsilon", "phi")
        runs.keep_control(graph)
        controls.widgets(ContractionSettings, "threshold", "cores")

    run, settings = controls.read(RunSettings), controls.read(ContractionSettings)
    with picture:
        if contraction := work.compute("Contracting", engine.contract, graph, run.k, run.seed, **settings.as_dict()):
            with st.container(horizontal=True):
                st.metric("Nodes kept", f"{contraction.kept.mean():.0%}")
                st.metric(
                    "Edges kept", f"{contraction.edges_kept:.0%}", help="Training takes time in proportion to this."
                )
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
            networks.coloured_network(
                graph, training.roles(contraction), "contraction", stressed=contraction.cores, height=420
            )
            chart.show(training.importance_curve(contraction), "importance", "Nodes' importance against the threshold")
