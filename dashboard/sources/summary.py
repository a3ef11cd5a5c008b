"""The current graph at a glance, and how it was made."""

import numpy as np
import streamlit as st

from dashboard import chart, controls, escape, page, session, views, work
from dashboard.figures.distributions import histogram
from dashboard.sources import vessel_map
from engine.core import safe_csv
from engine.core.graph import Graph
from engine.sources.noise import NoiseSettings, add_noise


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


def details(graph: Graph) -> None:
    """One tab is drawn at a time."""
    parts = {"Graph": _picture, "Map": vessel_map.show, "Import report": _report, "Add noise": _noise, "Save": _save}
    lacking = {"Map": graph.tracks is None, "Import report": graph.report is None}
    shown = [name for name in parts if not lacking.get(name)]
    for name, tab in zip(shown, st.tabs(shown, key="data_tab", on_change="rerun"), strict=True):
        if tab.open:
            with tab:
                parts[name](graph)


def _picture(graph: Graph) -> None:
    picture, spreads = st.columns([2, 1])
    with picture:
        views.network(graph, "data_network")
    with spreads:
        chart.show(histogram(graph.edges.weight, "Weight", "Edges"), "weights", "How many edges have each weight")
        chart.show(histogram(graph.degrees, "Degree", "Nodes"), "degrees", "How many nodes have each degree")
        if graph.components.max() > 0:
            sizes = histogram(np.bincount(graph.components), "Component size", "Components")
            chart.show(sizes, "components", "How many components have each size")


def _report(graph: Graph) -> None:
    assert graph.report is not None
    shown = graph.report.map(lambda cell: escape.markdown(cell) if isinstance(cell, str) else f"{cell:,}")
    st.table(shown.rename(columns=str.capitalize), hide_index=True, border="horizontal")


def _noise(graph: Graph) -> None:
    st.caption("Random edges test how well a method withstands noise. They replace any added before; 0 removes them.")
    for column, name in zip(st.columns(2), ("rate", "seed"), strict=True):
        with column:
            controls.widget(NoiseSettings, name)
    if st.button("Apply noise", help="Makes a new graph from this one."):
        work.start(
            "graph", "Adding noise", session.set_graph, add_noise, graph, **controls.read(NoiseSettings).as_dict()
        )
        st.rerun()


def _save(graph: Graph) -> None:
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
