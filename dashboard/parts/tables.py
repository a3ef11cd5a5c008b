"""Tables, tied to the shared selection."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard.frame import workspace
from engine.core.graph import Graph
from engine.core.scores import CAPTIONS


def table(rows: pd.DataFrame, key: str, **options: Any) -> Any:
    """With readable headings and rounded numbers. Cells are shown as text, never as Markdown."""
    config = {}
    for name, column in rows.items():
        caption, explanation = CAPTIONS.get(str(name), (str(name).replace("_", " ").capitalize(), None))
        config[name] = (
            st.column_config.NumberColumn(
                caption, help=explanation, format="%.3g" if column.abs().max() < 1000 else "localized"
            )
            if pd.api.types.is_float_dtype(column)
            else st.column_config.Column(caption, help=explanation)
        )
    return st.dataframe(rows, key=key, hide_index=True, column_config=config, placeholder="", **options)


def node_table(rows: pd.DataFrame, graph: Graph, key: str, **options: Any) -> None:
    """A table indexed by node position; picking rows selects those nodes everywhere."""

    def select() -> None:
        workspace.select(rows.index.to_numpy()[st.session_state[key]["selection"]["rows"]], graph)

    table(rows, key, on_select=select, **options)
