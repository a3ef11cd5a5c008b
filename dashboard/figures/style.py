"""What all Plotly figures share. Fonts, grids and backgrounds come from Streamlit's theme."""

from typing import Any

import plotly.graph_objects as go

WEBGL_FROM = 4_000  # points; fewer are drawn as SVG, which exports crisply and uses none of a page's few GL contexts


def figure(traces: Any = (), *, height: int = 420, x: str = "", y: str = "", **layout: Any) -> go.Figure:
    """A figure with tight margins, its legend on top, and axis titles `x` and `y`."""
    base = {
        "template": {},  # Plotly's own default is slow to copy, and the theme replaces it
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 32, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant"},
        "xaxis": {"title": {"text": x}, "automargin": True},
        "yaxis": {"title": {"text": y}, "automargin": True},
    }
    return go.Figure(data=list(traces), layout=base).update_layout(**layout)


def scatter(n_points: int) -> type:
    return go.Scattergl if n_points > WEBGL_FROM else go.Scatter
