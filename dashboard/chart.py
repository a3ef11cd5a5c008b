"""Putting a figure on the page."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st


def show(figure: go.Figure, key: str, alt: str, on_pick: Callable[[list[dict[str, Any]]], None] | None = None) -> None:
    """`alt` describes the figure. `on_pick` is called with the points that a click, box or lasso picked."""
    config = {"displaylogo": False, "showSendToCloud": False, "toImageButtonOptions": {"filename": key, "scale": 3}}

    def picked() -> None:
        if on_pick:
            on_pick(st.session_state[key]["selection"]["points"])

    st.plotly_chart(figure, key=key, alt=alt, config=config, on_select=picked if on_pick else "ignore")
