"""What an import read, dropped and merged."""

import streamlit as st

from dashboard import escape
from engine.core.graph import Graph


def show(graph: Graph) -> None:
    assert graph.report is not None
    shown = graph.report.map(lambda cell: escape.markdown(cell) if isinstance(cell, str) else f"{cell:,}")
    st.table(shown.rename(columns=str.capitalize), hide_index=True, border="horizontal")
