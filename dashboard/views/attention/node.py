"""One node's scores, threshold and attention."""

import numpy as np
import streamlit as st

import engine
from dashboard import escape
from dashboard.figures import attention
from dashboard.frame import work, workspace
from dashboard.parts import networks, tables
from dashboard.views.attention.common import choose_attention
from engine import explain
from engine.drawing import palette
from engine.results.result import Result


def show(result: Result) -> None:
    selection = workspace.selection(result.graph)
    one_node(result, int(selection[0] if len(selection) else explain.typical_nodes(result, 1, 24)[0]))


def one_node(result: Result, node: int) -> None:
    graph, colouring = result.graph, palette.by_cluster(result)
    table = work.compute(
        "Recomputing the attention", engine.attention_table, result, np.array([node]), *choose_attention(result)
    )
    if table is None:
        return
    neighbours, cut = table["neighbour"].to_numpy(), table["attention"] == 0
    st.markdown(
        f"Node **{escape.markdown(graph.display_names[node])}** cuts "
        f"**{cut[neighbours != node].sum():,} of {len(table) - 1:,}** neighbours to zero."
    )
    networks.pickable(
        attention.one_node(table, graph.display_names, colouring), graph, "one_node", "One node's scores and attention"
    )
    rows = table.assign(
        neighbour=graph.display_names[neighbours], cluster=colouring.node_names[neighbours], cut_to_zero=cut
    )
    rows = rows.set_axis(neighbours)[
        ["neighbour", "cluster", "weight", "score", "threshold", "attention", "cut_to_zero"]
    ]
    tables.node_table(rows.sort_values("score", ascending=False), graph, f"neighbours_{node}", height=280)
