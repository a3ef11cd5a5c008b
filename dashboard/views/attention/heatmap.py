"""A few nodes' attention to their neighbours."""

import streamlit as st

import engine
from dashboard.figures import attention
from dashboard.frame import work, workspace
from dashboard.parts import chart
from dashboard.views.attention.common import choose_attention
from engine import explain
from engine.results.result import Result

ROWS = 12
MAX_ROWS = 30


def show(result: Result) -> None:
    graph, selection = result.graph, workspace.selection(result.graph)
    selection = selection[graph.degrees[selection] > 0]
    nodes = selection[:MAX_ROWS] if len(selection) else explain.typical_nodes(result, ROWS, attention.MAX_COLUMNS - 4)
    layer, head, alpha = choose_attention(result)
    table = work.compute("Recomputing the attention", engine.attention_table, result, nodes, layer, head, alpha)
    if table is not None:
        chart.show(
            attention.heatmaps(table, graph.display_names, alpha or result.settings["alpha"]),
            "heatmap",
            "Attention of nodes to their neighbours",
        )
        whose = (
            f"{len(nodes)} of the selected nodes"
            if len(selection)
            else "A few nodes from each cluster; select others in any view"
        )
        is_thinned = graph.degrees[nodes].max() > attention.MAX_COLUMNS
        thinned = f" A node with over {attention.MAX_COLUMNS} shows an even sample." if is_thinned else ""
        st.caption(
            f":orange[**×**] is exactly zero. {whose}. "
            f"Neighbours stand by falling weight, shaded within their row.{thinned}"
        )
