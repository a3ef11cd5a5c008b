"""Views that several pages show."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import chart, controls, escape, hosting, session, work
from dashboard.figures import nodes
from dashboard.figures.network_page import network_page
from engine.core.graph import Graph
from engine.core.result import Result
from engine.core.scores import CAPTIONS
from engine.drawing import palette
from engine.drawing.layout import Drawing, all_positions, drawing
from engine.drawing.projection import UmapSettings
from engine.exports import export

MAX_ADDED = 300
EVIDENCE_HELP = (
    "Evidence is how much more briefly the graph can be described with these clusters than without. It uses no labels."
)


def layout(graph: Graph, stressed: np.ndarray | None = None) -> Drawing | None:
    """Where a big graph is sampled, the sample gains the `stressed` nodes and those of a small selection."""
    placed = work.compute("Placing the nodes", drawing, graph.adjacency)
    wanted = [nodes for nodes in (stressed, session.selection(graph)) if nodes is not None and len(nodes) <= MAX_ADDED]
    if placed and wanted and len(missing := np.setdiff1d(np.concatenate(wanted), placed.nodes)):
        everywhere = work.compute("Placing the highlighted nodes", all_positions, graph.adjacency)
        return placed if everywhere is None else placed.including(missing, everywhere)
    return placed


def network(graph: Graph, key: str) -> None:
    """The graph by label, with nodes that can be dragged."""
    if placed := layout(graph):
        colouring = palette.unclustered(graph)
        with st.container(key=key):
            st.iframe(network_page(graph, placed, colouring, session.selection(graph)), height=480, alt="The graph")
        if colouring.title:
            legend(colouring)
        st.caption(f"Drag, zoom and hover. {placed.note}")


def coloured_network(graph: Graph, colouring: palette.Colouring | None, key: str, **options: Any) -> None:
    """The graph in any colours, or else by label, with nodes that can be clicked and lassoed."""
    if placed := layout(graph, options.get("stressed")):
        colouring = colouring or palette.unclustered(graph)
        figure = nodes.network(graph, placed, colouring, session.selection(graph), **options)
        pickable(figure, graph, key, "The graph's nodes and edges")
        if placed.note:
            st.caption(placed.note)


def pickable(figure: go.Figure, graph: Graph, key: str, alt: str) -> None:
    """Show a figure whose points have nodes as `customdata`; picking them selects those nodes everywhere."""

    def select(picked: list[dict[str, Any]]) -> None:
        session.select([np.ravel(point["customdata"])[0] for point in picked if "customdata" in point], graph)

    chart.show(figure, key, alt, select)


def legend(colouring: palette.Colouring) -> None:
    keys = (
        f'<span style="white-space: nowrap"><span style="color: {colouring.colours[group]}">●</span> '
        f"{escape.plotly(colouring.names[group])}</span>"
        for group in np.unique(colouring.groups)
    )
    st.html(f'<div style="font-size: 0.85rem">{" &ensp;".join(keys)}</div>')


def scores(result: Result) -> None:
    """The headline scores. Accuracy and F1 never stand without what one cluster would score."""
    with st.container(horizontal=True, key="scores"):
        st.metric("Clusters", result.k, help="Small pieces and isolated nodes are not counted.")
        for name, (caption, explanation) in CAPTIONS.items():
            if name in result.scores:
                baseline = result.scores.get(f"one_cluster_{name}")
                beside = None if baseline is None else f"one cluster: {baseline:.2f}"
                st.metric(
                    caption,
                    f"{result.scores[name]:.2f}",
                    beside,
                    delta_color="off",
                    delta_arrow="off",
                    help=explanation,
                )


def download(result: Result, name: str, label: str, **options: Any) -> None:
    """A button for one of the engine's exports."""
    make = work.on_demand(export, result, name, None if hosting.CLASSROOM else controls.read(UmapSettings))
    st.download_button(label, make, name, icon=":material/download:", on_click="ignore", **options)


def table(rows: pd.DataFrame, key: str, **options: Any) -> Any:
    """With readable headings and rounded numbers. Cells are shown as text, never as Markdown."""
    config = {}
    for name, column in rows.items():
        caption, explanation = CAPTIONS.get(str(name), (str(name).replace("_", " ").capitalize(), None))
        config[name] = (
            st.column_config.NumberColumn(
                caption, help=explanation, format="%.3g" if column.abs().max() < 1000 else "localized"
            )
            if pd.api.types.is_float_dtype(column)
            else st.column_config.Column(caption, help=explanation)
        )
    return st.dataframe(rows, key=key, hide_index=True, column_config=config, placeholder="", **options)


def node_table(rows: pd.DataFrame, graph: Graph, key: str, **options: Any) -> None:
    """A table indexed by node position; picking rows selects those nodes everywhere."""

    def select() -> None:
        session.select(rows.index.to_numpy()[st.session_state[key]["selection"]["rows"]], graph)

    table(rows, key, on_select=select, **options)
