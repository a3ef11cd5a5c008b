"""The current graph at a glance."""

import numpy as np
import streamlit as st

from dashboard import escape
from dashboard.frame import page
from dashboard.views.data import files
from engine.core.graph import Graph


def figures(graph: Graph) -> None:
    if files.are_of_another_graph():
        st.caption("Still open from before. This graph is not of the files and settings above.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(escape.markdown(graph.title), anchor=False)
        page.link("Train", "Next: find its clusters")
    labels, features = graph.n_labels, graph.n_features
    density = graph.n_edges / max(graph.n_nodes * (graph.n_nodes - 1) / 2, 1)
    sizes = np.bincount(graph.components)
    pieces = f"Connected pieces. The largest has {sizes[0]:,} nodes, and {(sizes == 1).sum():,} nodes have no edge."
    with st.container(horizontal=True, key="graph_figures"):
        st.metric("Nodes", f"{graph.n_nodes:,}", help="Nodes with no edge count too.")
        st.metric("Edges", f"{graph.n_edges:,}", help="Each pair counts once; edges have no direction.")
        st.metric("Density", f"{density:.2g}", help="The share of all pairs that are linked.")
        st.metric("Components", f"{len(sizes):,}", help=pieces)
        st.metric("Labels", f"{labels:,}" if labels else "None", help="True classes: for scoring, never for training.")
        st.metric("Features", f"{features:,}" if features else "None", help="Node data that methods may learn from.")
    notes = list(graph.notes)
    if graph.planted_noise is not None:
        notes.append(f"{graph.planted_noise.sum():,} of the edges are planted noise.")
    if notes:
        st.info(escape.markdown(" ".join(notes)), icon=":material/info:")
