"""Why one node is where it is."""

import numpy as np
import streamlit as st

from dashboard import escape
from dashboard.figures import clusters
from dashboard.frame import workspace
from dashboard.parts import chart, tables
from dashboard.views.attention.node import one_node
from engine import explain
from engine.clustering.methods import METHODS
from engine.drawing import palette
from engine.results.result import Result

MAX_BARS = 6


def show(result: Result) -> None:
    graph, selection = result.graph, workspace.selection(result.graph)
    node = int(selection[0] if len(selection) else result.confidence.argmin())
    cluster, colouring = int(result.clusters[node]), palette.by_cluster(result)
    label = (
        f" Its true label is {escape.markdown(graph.labels[node])}."
        if graph.labels is not None and graph.labels[node]
        else ""
    )
    st.markdown(
        f"**{escape.markdown(graph.display_names[node])}** is in **{escape.markdown(result.name_of(cluster))}**, with "
        f"confidence {result.confidence[node]:.2f}. It has {graph.degrees[node]:,} neighbours.{label}"
    )
    if len(selection) != 1:
        which = "the first of those selected" if len(selection) else "the most doubtful node"
        st.caption(f"This is {which}. Find another in the sidebar, or click one in any picture.")
    if result.is_main[node]:
        pulls = (
            explain.affinities(result, node).sort_values(["membership", "weight_share"], ascending=False).head(MAX_BARS)
        )
        names, colours = ([column[group] for group in pulls.index] for column in (colouring.names, colouring.colours))
        for place, (column, caption) in zip(
            st.columns(2), (("membership", "Membership"), ("weight_share", "Share of its weight")), strict=True
        ):
            with place:
                chart.show(
                    clusters.bars(names, pulls[column].to_numpy(), colours, caption, ".0%", height=170),
                    column,
                    f"{caption}, by cluster",
                )
    if METHODS[result.method].has_attention:
        one_node(result, node)
    else:
        row = graph.adjacency[[node]]
        neighbours = result.nodes.iloc[row.indices].filter(["node", "name", "cluster_name"]).assign(weight=row.data)
        st.caption("This method has no attention, so only the input weights can be shown.")
        tables.node_table(neighbours.iloc[np.argsort(-row.data, kind="stable")], graph, f"neighbours_{node}")
