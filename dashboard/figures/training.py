"""Figures of contraction and training."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures import style
from engine.method import Contraction
from engine.palette import ACCENT, FAINT, WARNING, Colouring

CURVE_POINTS = 400


def roles(contraction: Contraction) -> Colouring:
    groups = contraction.kept.astype(int)
    groups[contraction.cores] = 2
    return Colouring("Role", groups, ["Dropped", "Kept", "Core"], [FAINT, ACCENT, WARNING])


def importance_curve(contraction: Contraction) -> go.Figure:
    ordered = np.sort(contraction.importance)[::-1]
    ranks = np.unique(np.linspace(0, np.count_nonzero(ordered > 0) - 1, CURVE_POINTS).astype(int))
    curve = go.Scatter(
        x=(ranks + 1) / len(ordered), y=ordered[ranks], mode="lines", line={"color": ACCENT, "width": 3},
        hovertemplate="%{x:.0%} of nodes reach %{y:.3g}<extra></extra>",
    )  # fmt: skip
    figure = style.figure(
        [curve], height=280, x="Share of nodes, most important first", y="Importance", xaxis_tickformat=".0%"
    )
    if contraction.threshold > 0:
        figure.add_scatter(
            x=[0, 1], y=[contraction.threshold] * 2, mode="lines+text", text=["", "threshold"], textposition="top left",
            line={"color": WARNING, "dash": "dash"}, hoverinfo="skip",
        )  # fmt: skip
    return figure.update_layout(
        yaxis={"type": "log", "exponentformat": "power", "dtick": 1}, xaxis_range=[0, 1], showlegend=False
    )


def losses(history: pd.DataFrame) -> go.Figure:
    """The losses on the left, and on the right the soft modularity that η rewards."""
    lines = {
        "loss": ("Total loss", {"color": ACCENT, "width": 3}, ""),
        "contrastive": ("Contrastive loss", {"color": ACCENT, "dash": "dot", "width": 1.5}, ""),
        "modularity": ("Soft modularity", {"color": WARNING, "width": 3}, "2"),
    }
    traces = [
        go.Scatter(
            x=history["epoch"],
            y=history[column],
            name=name,
            mode="lines",
            line=line,
            xaxis=f"x{side}",
            yaxis=f"y{side}",
        )
        for column, (name, line, side) in lines.items()
        if column in history
    ]
    return style.figure(
        traces, height=280, x="Epoch", xaxis_domain=[0, 0.47],
        xaxis2={"domain": [0.55, 1], "anchor": "y2", "title": {"text": "Epoch"}}, yaxis2={"anchor": "x2"},
    )  # fmt: skip
