"""What all Plotly figures share. Fonts, grids and backgrounds come from Streamlit's theme."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from dashboard import escape
from engine.core.shortening import shortened

SHADES = [(0, "#e3f2f5"), (0.5, "#6cc3d1"), (1, "#1583a0")]  # light to dark, under which dark text stays readable
ON_SHADES = "#0b1a21"
WEBGL_FROM = 4_000  # points; fewer are drawn as SVG, which exports crisply and uses none of a page's few GL contexts


def figure(traces: Any = (), *, height: int = 420, x: str = "", y: str = "", **layout: Any) -> go.Figure:
    """A figure with tight margins, its legend on top, and axis titles `x` and `y`."""
    base = {
        "template": {},  # Plotly's own default is slow to copy, and the theme replaces it
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 32, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant"},
        # By default crowded labels slant to the right, where the last one leaves the figure and is hidden.
        "xaxis": {"title": {"text": x}, "automargin": True, "autotickangles": [0, -45, -90]},
        "yaxis": {"title": {"text": y}, "automargin": True},
    }
    return go.Figure(data=list(traces), layout=base).update_layout(**layout)


def scatter(n_points: int) -> type:
    return go.Scattergl if n_points > WEBGL_FROM else go.Scatter


def named_axis(names: Sequence[object], longest: int = 24) -> dict[str, Any]:
    """Users' names at the positions 0, 1, ...: Plotly would merge equal ones, and read some as numbers or dates."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [escape.plotly(shortened(name, longest)) for name in names],
        "showgrid": False,
        "zeroline": False,
    }


def faded(shade: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*hex_to_rgb(shade), opacity)
