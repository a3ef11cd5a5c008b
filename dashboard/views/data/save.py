"""The graph as files."""

import streamlit as st

from dashboard import calls
from dashboard.frame import work
from engine.core.graph import Graph


def show(graph: Graph) -> None:
    st.caption("Upload the two files together to get this graph back, with its labels and its nodes that have no edge.")
    with st.container(horizontal=True):
        for place, name in enumerate(("edges", "nodes")):
            st.download_button(
                f"{name}.csv",
                work.on_demand(calls.graph_table, graph, place),
                f"{name}.csv",
                "text/csv",
                icon=":material/download:",
                help=f"The {name}, one a row.",
            )
