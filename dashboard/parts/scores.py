"""A run's scores."""

import streamlit as st

from engine.core.scores import CAPTIONS
from engine.results.result import Result

EVIDENCE_HELP = (
    "Evidence is how much more briefly the graph can be described with these clusters than without. It uses no labels."
)


def headline(result: Result) -> None:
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
