"""How much the clusters depend on the seed."""

import numpy as np
import streamlit as st

import engine
from dashboard.frame import runs, workspace
from dashboard.parts import networks, tables
from dashboard.views.compare import common
from engine.core.graph import Graph
from engine.core.safe_csv import to_csv
from engine.core.scores import CAPTIONS
from engine.drawing import palette


def show(graph: Graph) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seeds = common.k_and_seeds()
        outcome = common.button("stability", "Measure stability", engine.stability, graph, seeds, **runs.settings())
    if not (stability := outcome()):
        st.caption("Runs the Train page's method with several seeds, and lets the runs vote on each node.")
        return
    nodes, consensus = stability.nodes, stability.nodes["cluster"].to_numpy()
    with st.container(horizontal=True):
        st.metric(
            "Agreement",
            f"{stability.agreement:.2f}",
            help="The mean ARI between two seeds. 1 is the same clusters every time.",
        )
        st.metric("Nodes that move", f"{(nodes['agreement'] < 1).sum():,} of {len(nodes):,}")
        for name in ("ami", "modularity"):
            if name in stability.scores:
                st.metric(f"Consensus: {CAPTIONS[name][0]}", f"{stability.scores[name]:.2f}")
    picture, listing = st.columns([3, 2])
    with picture:
        restless = np.flatnonzero(nodes["agreement"] < 1)
        networks.coloured_network(
            graph, palette.by_number(consensus, workspace.colour_numbers(consensus)), "consensus", stressed=restless
        )
        st.caption("The consensus. Nodes on which the seeds disagree are drawn large.")
    with listing:
        tables.node_table(
            nodes.assign(node=graph.display_names).sort_values("agreement", kind="stable"), graph, "agreement"
        )
        st.download_button(
            "Download the consensus",
            lambda: to_csv(nodes),
            "consensus.csv",
            icon=":material/download:",
            on_click="ignore",
        )
