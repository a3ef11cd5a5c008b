"""The embedding over the epochs."""

import streamlit as st

import engine
from dashboard.figures import nodes
from dashboard.frame import work, workspace
from dashboard.parts import chart
from engine.clustering.methods import METHODS
from engine.drawing import palette, projection
from engine.results.result import Result


def show(result: Result) -> None:
    if not METHODS[result.method].has_attention or result.embedding is None:
        st.info("Only CeeGCN keeps its embedding over the epochs.")
        return
    shown = projection.shown_nodes(result)
    if embeddings := work.compute("Replaying the training", engine.replay, result, shown):
        frames = {epoch: projection.pca(points, like=result.embedding[shown]) for epoch, points in embeddings.items()}
        figure = nodes.replay(
            result.graph, shown, frames, palette.by_cluster(result), workspace.selection(result.graph)
        )
        chart.show(figure, "replay", "The embedding over the epochs")
        st.caption(
            f"On the principal axes of the final embedding, in the final clusters' colours. "
            f"{projection.sample_note(result, shown)}"
        )
