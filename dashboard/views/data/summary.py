"""The current graph at a glance."""

import numpy as np
import streamlit as st

from dashboard import escape
from dashboard.frame import page
from engine.core.graph import Graph


def figures(graph: Graph) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(escape.markdown(graph.title), anchor=False)
        page.link("Train", "Next: find its clusters")
    labels = 0 if graph.labels is None else len(set(graph.labels) - {None})
    density = graph.n_edges / max(graph.n_nodes * (graph.n_nodes - 1) / 2, 1)
    sizes = np.bincount(graph.components)
    pieces = f"Connected pieces. The largest has {sizes[0]:,} nodes, and {(sizes == 1).sum():,} nodes have no edge."
    with st.container(horizontal=True, key="graph_figures"):
        st.metric("Nodes", f"{graph.n_nodes:,}", help="Nodes with no edge count too.")
        st.metric("Edges", f"{graph.n_edges:,}", help="Each pair counts once; edges have no direction.")
        st.metric("Density", f"{density:.2g}", help="The share of all pairs that are linked.")
        st.metric("Components", f"{len(sizes):,}", help=pieces)
        st.metric("Labels", f"{labels:,}" if labels else "None", help="True classes: for scoring, never for training.")
    notes = list(graph.notes)
    if graph.planted_noise is not None:
        notes.append(f"{graph.planted_noise.sum():,} of the edges are planted noise.")
    if notes:
        st.info(escape.markdown(" ".join(notes)), icon=":material/info:")
