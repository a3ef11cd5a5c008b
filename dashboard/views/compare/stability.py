"""How much the clusters depend on the seed."""

from typing import Any

import numpy as np
import streamlit as st

import engine
from dashboard.frame import page, runs, work, workspace
from dashboard.frame.studies import Study
from dashboard.parts import downloads, networks, other_clusters, scores, tables
from dashboard.views.compare import common
from engine.clustering.methods import METHODS
from engine.core import rounding
from engine.core.graph import Graph
from engine.core.safe_csv import to_csv
from engine.core.scores import CAPTIONS
from engine.jobs import Call


def show(graph: Graph) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seeds = common.k_and_seeds()
        request: dict[str, Any] = runs.settings() | {"seeds": seeds}
        study = Study("stability", f"Stability of {METHODS[request['method']].title}", request)
        common.button(study, "Measure stability", Call(engine.stability, (graph,), request))
    if not (stability := study.outcome(stale_in=page.status_line())):
        st.caption("Runs the Train page's method with several seeds, and lets the runs vote on each node.")
        return
    nodes, consensus = stability.nodes, stability.nodes["cluster"].to_numpy()
    with scores.line("stability"):
        st.metric(
            "Agreement",
            rounding.score(stability.agreement),
            help="How alike two seeds' clusters are (their mean ARI): 0 is chance, and 1 the same every time.",
        )
        st.metric("Nodes that move", f"{(nodes['agreement'] < 1).sum():,} of {len(nodes):,}")
        for name in ("ami", "modularity"):
            if name in stability.scores:
                st.metric(f"{CAPTIONS[name][0]} of the vote", rounding.score(stability.scores[name]))
    picture, listing = st.columns([3, 2])
    with picture:
        unsettled = np.flatnonzero(nodes["agreement"] < 1)
        colouring = other_clusters.colouring(graph, consensus, workspace.colour_numbers(consensus), "the vote's")
        networks.coloured_network(
            graph,
            colouring,
            "consensus",
            stressed=unsettled,
            ring_means="The seeds disagree",
        )
        st.caption("Each node is in the cluster that most seeds gave it.")
    with listing:
        named = nodes.assign(node=graph.display_names, cluster_name=np.array(colouring.names)[colouring.groups])
        listed = named[["agreement", "node", "cluster", "cluster_name"]].sort_values("agreement", kind="stable")
        tables.node_table(listed, graph, "agreement")
        downloads.button("Download the consensus", "consensus.csv", work.on_demand(to_csv, nodes))
