"""The Attention page's views."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

import engine
from dashboard import chart, controls, escape, session, views, work
from dashboard.figures import attention
from engine import explain
from engine.core.result import Result
from engine.core.settings import Settings, setting
from engine.drawing import palette
from engine.exports.text import denoised_edges

ROWS = 12
MAX_ROWS = 30
MAX_CELLS = 200
SUSPECTS_LISTED = 500


@dataclass(frozen=True)
class AttentionSettings(Settings, link="attention"):
    view: str = setting(
        "heatmap",
        "View",
        "Which side of the attention to look at.",
        choices={"heatmap": "Heatmap", "node": "One node", "matrix": "Whole matrix", "suspects": "Suspect edges"},
    )
    layer: int = setting(0, "Layer", "Which layer's attention to show.", low=0)
    head: int = setting(
        1, "Head", "Each head cuts its own edges. In their mean, an edge is zero only if all of them cut it.", low=0
    )
    alpha: float | None = setting(
        None, "Try another α", "Applies another α to the same scores, without retraining.", low=1, high=2, step=0.05
    )
    dropped: float = setting(
        0.1,
        "Share of edges to drop",
        "The denoised graph lacks this share of the most suspect edges.",
        low=0,
        high=0.5,
        step=0.01,
    )


def heatmap(result: Result) -> None:
    graph, selection = result.graph, session.selection(result.graph)
    selection = selection[graph.degrees[selection] > 0]
    nodes = selection[:MAX_ROWS] if len(selection) else explain.typical_nodes(result, ROWS, attention.MAX_COLUMNS - 4)
    layer, head, alpha = _choose(result)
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
        thinned = f" A node with over {attention.MAX_COLUMNS} shows an even sample." * int(
            graph.degrees[nodes].max() > attention.MAX_COLUMNS
        )
        st.caption(
            f":orange[**×**] is exactly zero. {whose}. "
            f"Neighbours stand by falling weight, shaded within their row.{thinned}"
        )


def selected_node(result: Result) -> None:
    selection = session.selection(result.graph)
    one_node(result, int(selection[0] if len(selection) else explain.typical_nodes(result, 1, 24)[0]))


def one_node(result: Result, node: int) -> None:
    graph, colouring = result.graph, palette.by_cluster(result)
    table = work.compute(
        "Recomputing the attention", engine.attention_table, result, np.array([node]), *_choose(result)
    )
    if table is None:
        return
    neighbours, cut = table["neighbour"].to_numpy(), table["attention"] == 0
    st.markdown(
        f"Node **{escape.markdown(graph.display_names[node])}** cuts "
        f"**{cut[neighbours != node].sum():,} of {len(table) - 1:,}** neighbours to zero."
    )
    views.pickable(
        attention.one_node(table, graph.display_names, colouring), graph, "one_node", "One node's scores and attention"
    )
    rows = table.assign(
        neighbour=graph.display_names[neighbours], cluster=colouring.node_names[neighbours], cut_to_zero=cut
    )
    rows = rows.set_axis(neighbours)[
        ["neighbour", "cluster", "weight", "score", "threshold", "attention", "cut_to_zero"]
    ]
    views.node_table(rows.sort_values("score", ascending=False), graph, f"neighbours_{node}", height=280)


def matrix(result: Result) -> None:
    weight = result.graph.edges.weight
    before, cell = explain.ordered_matrix(result, weight, MAX_CELLS)
    after, _ = explain.ordered_matrix(result, weight * result.attention, MAX_CELLS)
    panels = {"Input weights": before, "After refinement": after}
    figure = attention.matrices(panels, cell, palette.by_cluster(result), session.selection(result.graph))
    chart.show(figure, "matrix", "The weight matrix before and after refinement")
    pooled = f" Each cell pools about {len(cell) / len(before):,.0f} nodes a side." * (len(cell) > 1.5 * len(before))
    inside = result.clusters[result.graph.edges.source] == result.clusters[result.graph.edges.target]
    shares = [np.average(inside, weights=weights + 1e-300) for weights in (weight, weight * result.attention)]
    st.caption(
        f"Nodes are ordered by cluster. "
        f"The weight inside clusters goes from {shares[0]:.0%} to {shares[1]:.0%}.{pooled}"
    )


def suspects(result: Result) -> None:
    graph, selection = result.graph, session.selection(result.graph)
    assert result.noise_score is not None
    listing, overview = st.columns([3, 2], gap="medium")
    with listing:
        edges = explain.suspect_edges(result, SUSPECTS_LISTED, selection)
        ends = np.stack([graph.edges.source[edges], graph.edges.target[edges]], 1)
        rows = result.edges.iloc[edges].assign(
            source=graph.display_names[ends[:, 0]], target=graph.display_names[ends[:, 1]]
        )
        rows = rows.drop(columns="refined_weight").dropna(axis="columns")
        views.table(
            rows,
            "suspects",
            height=390,
            on_select=lambda: session.select(ends[st.session_state["suspects"]["selection"]["rows"]].ravel(), graph),
        )
        how = (
            "how unlike real edges it looks, and how far apart its ends are in the embedding"
            if result.model
            else "1 − the Jaccard overlap of its ends"
        )
        st.caption(
            f"The most suspect edges{' of the selected nodes' * bool(len(selection))}. An edge's noise score is {how}."
        )
    with overview:
        if (auc := explain.noise_found(result)) is not None:
            st.markdown(f"A planted edge scores above a real one **{auc:.0%}** of the time.")
        chart.show(
            attention.noise_scores(result.noise_score, graph.planted_noise), "noise_scores", "Edges by noise score"
        )
        share = controls.widget(AttentionSettings, "dropped")
        st.download_button(
            "Download the denoised graph",
            work.on_demand(denoised_edges, result, share),
            "denoised.csv",
            icon=":material/download:",
            on_click="ignore",
        )


def _choose(result: Result) -> tuple[int | None, int | None, float | None]:
    """Draw the controls for layer, head and α. Each is None where the model's own applies."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layer = _numbered("layer", result.settings["layers"], "Last")
        head = _numbered("head", result.settings["heads"], "Mean of all")
        trained = result.settings["alpha"]
        alpha = controls.widget(AttentionSettings, "alpha", trained)
    return layer, head, None if alpha == trained else alpha


def _numbered(name: str, count: int, zero: str) -> int | None:
    if controls.value(AttentionSettings, name) > count:
        controls.write(AttentionSettings, {name: count})
    return (
        controls.choice(
            AttentionSettings, name, {number: str(number or zero) for number in range(count + 1)}, width=150
        )
        or None
    )
