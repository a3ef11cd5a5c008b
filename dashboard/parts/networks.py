"""Pictures of a graph, tied to the shared selection."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard import calls, escape
from dashboard.figures import nodes
from dashboard.figures.network_page import network_page
from dashboard.frame import work, workspace
from dashboard.parts import chart
from engine.core.graph import Graph
from engine.drawing import palette
from engine.drawing.layout import Drawing

MAX_ADDED = 300


def placed_nodes(graph: Graph, stressed: np.ndarray | None = None) -> Drawing | None:
    """Where a big graph is sampled, the sample gains the `stressed` nodes and those of a small selection."""
    placed = work.compute("Placing the nodes", calls.drawing_of, graph)
    wanted = [
        nodes for nodes in (stressed, workspace.selection(graph)) if nodes is not None and len(nodes) <= MAX_ADDED
    ]
    if placed and wanted and len(missing := np.setdiff1d(np.concatenate(wanted), placed.nodes)):
        everywhere = work.compute("Placing the highlighted nodes", calls.positions_of, graph)
        return placed if everywhere is None else placed.including(missing, everywhere)
    return placed


def network(graph: Graph, key: str) -> None:
    """The graph by label, with nodes that can be dragged."""
    if placed := placed_nodes(graph):
        colouring = palette.unclustered(graph)
        with st.container(key=key):
            st.iframe(network_page(graph, placed, colouring, workspace.selection(graph)), height=480, alt="The graph")
        if colouring.title:
            legend(colouring)
        st.caption(f"Drag, zoom and hover. {placed.note}")


def coloured_network(graph: Graph, colouring: palette.Colouring | None, key: str, **options: Any) -> None:
    """The graph in any colours, or else by label, with nodes that can be clicked and lassoed."""
    if placed := placed_nodes(graph, options.get("stressed")):
        colouring = colouring or palette.unclustered(graph)
        figure = nodes.network(graph, placed, colouring, workspace.selection(graph), **options)
        pickable(figure, graph, key, "The graph's nodes and edges")
        if placed.note:
            st.caption(placed.note)


def pickable(figure: go.Figure, graph: Graph, key: str, alt: str) -> None:
    """Show a figure whose points have nodes as `customdata`; picking them selects those nodes everywhere."""

    def select(picked: list[dict[str, Any]]) -> None:
        workspace.select([np.ravel(point["customdata"])[0] for point in picked if "customdata" in point], graph)

    chart.show(figure, key, alt, select)


def legend(colouring: palette.Colouring) -> None:
    keys = (
        f'<span style="white-space: nowrap"><span style="color: {colouring.colours[group]}">●</span> '
        f"{escape.plotly(colouring.names[group])}</span>"
        for group in np.unique(colouring.groups)
    )
    st.html(f'<div style="font-size: 0.85rem">{" &ensp;".join(keys)}</div>')
