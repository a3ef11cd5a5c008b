"""The graph as files."""

import streamlit as st

from engine.core import safe_csv
from engine.core.graph import Graph


def show(graph: Graph) -> None:
    st.caption("Upload the two files together to get this graph back, with its labels and its nodes that have no edge.")
    with st.container(horizontal=True):
        for place, name in enumerate(("edges", "nodes")):
            st.download_button(
                f"{name}.csv",
                lambda place=place: safe_csv.to_csv(graph.to_pandas()[place]),  # type: ignore[misc]
                f"{name}.csv",
                "text/csv",
                icon=":material/download:",
                help=f"The {name}, one a row.",
            )
