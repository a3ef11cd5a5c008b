"""One moment of HCCG on the tiny graph."""

import numpy as np
import plotly.graph_objects as go

from dashboard.figures import style
from dashboard.figures.hierarchy.network import HIDDEN_AXIS
from dashboard.figures.quick import strokes
from engine.drawing import palette
from engine.hierarchy.walkthrough import PLACES, Moment, tiny_graph


def tiny_network(moment: Moment) -> go.Figure:
    """Nodes in their groups' colours. Those about to merge are ringed."""
    places = np.array(list(PLACES.values()), dtype=float)
    first_members = np.unique(moment.groups, return_index=True)[1]
    nodes = go.Scatter(
        x=places[:, 0],
        y=places[:, 1],
        text=list(PLACES),
        mode="markers+text",
        textfont={"color": "white", "size": 16, "weight": "bold"},
        marker={
            "size": 32,
            "opacity": 1,
            "color": [palette.colour(number + (number >= 5)) for number in first_members[moment.groups]],
            "line": {"color": palette.WARNING, "width": 4 * np.isin(moment.groups, moment.next_pair)},
        },
        hoverinfo="skip",
    )
    edges = strokes(places[np.column_stack(tiny_graph().edges[:2])], palette.NEUTRAL, 2)
    return style.figure([nodes], height=300, shapes=[edges], xaxis=HIDDEN_AXIS, yaxis=HIDDEN_AXIS)


def matrix(values: np.ndarray, names: list[str], marked: tuple[int, ...] = ()) -> go.Figure:
    """A table of numbers between groups, with the `marked` pair's two cells framed."""
    cells = go.Heatmap(
        z=values,
        x=names,
        y=names,
        text=[
            ["" if p == q else f"{value:.2f}".rstrip("0").rstrip(".") for q, value in enumerate(row)]
            for p, row in enumerate(values)
        ],
        texttemplate="%{text}",
        textfont={"size": 13, "color": "#16262e"},
        colorscale=[(0, "#f0f5f7"), (1, "#7fcbd7")],
        zmin=0,
        zmax=max(values.max(), 1),
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    frames = [
        {
            "type": "rect",
            "x0": p - 0.5,
            "x1": p + 0.5,
            "y0": q - 0.5,
            "y1": q + 0.5,
            "line": {"color": palette.WARNING, "width": 3},
        }
        for p, q in zip(marked, marked[::-1], strict=True)
    ]
    return style.figure(
        [cells], height=300, shapes=frames, xaxis={"side": "top"}, yaxis={"autorange": "reversed", "showgrid": False}
    )
