"""The controls that several tabs share."""

import streamlit as st

from dashboard.frame import controls
from dashboard.views.attention.settings import AttentionSettings
from engine.results.result import Result


def choose_attention(result: Result) -> tuple[int | None, int | None, float | None]:
    """Draw the controls for layer, head and α. Each is None where the model's own applies."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layer = _numbered("layer", result.settings["layers"], "Last")
        head = _numbered("head", result.settings["heads"], "Mean of all")
        trained = result.settings["alpha"]
        alpha = controls.widget(AttentionSettings, "alpha", trained)
    return layer, head, None if alpha == trained else alpha


def _numbered(name: str, count: int, zero: str) -> int | None:
    captions = {number: str(number or zero) for number in range(count + 1)}
    return controls.choice(AttentionSettings, name, captions, width=150) or None
