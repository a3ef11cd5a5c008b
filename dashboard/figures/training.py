"""Figures of contraction and training."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.figures import style
from engine.core.problem import Contraction
from engine.drawing.palette import ACCENT, FAINT, NEUTRAL, WARNING, Colouring

CURVE_POINTS = 400
SMOOTHING = 9  # epochs


def roles(contraction: Contraction) -> Colouring:
    groups = contraction.kept.astype(int)
    groups[contraction.cores] = 2
    return Colouring("Role", groups, ["Dropped", "Kept", "Core"], [FAINT, ACCENT, WARNING])


def importance_curve(contraction: Contraction) -> go.Figure:
    ordered = np.sort(contraction.importance)[::-1]
    ranks = np.unique(np.linspace(0, np.count_nonzero(ordered > 0) - 1, CURVE_POINTS).astype(int))
    curve = go.Scatter(
        x=(ranks + 1) / len(ordered),
        y=ordered[ranks],
        mode="lines",
        line={"color": ACCENT, "width": 3},
        hovertemplate="%{x:.0%} of nodes reach %{y:.3g}<extra></extra>",
    )
    figure = style.figure(
        [curve], height=280, x="Share of nodes, most important first", y="Importance", xaxis_tickformat=".0%"
    )
    if contraction.threshold > 0:
        figure.add_scatter(
            x=[0, 1],
            y=[contraction.threshold] * 2,
            mode="lines+text",
            text=["", "threshold"],
            textposition="top left",
            line={"color": WARNING, "dash": "dash"},
            hoverinfo="skip",
        )
    return figure.update_layout(
        yaxis={"type": "log", "exponentformat": "power", "dtick": 1}, xaxis_range=[0, 1], showlegend=False
    )


def losses(history: pd.DataFrame) -> go.Figure:
    """The losses on the left, and on the right the soft modularity that η rewards.

    Each epoch draws its own samples and input noise, so a running mean lies over the epochs' own values.
    """
    lines = {
        "loss": ("Total loss", ACCENT, ""),
        "contrastive": ("Contrastive loss", NEUTRAL, ""),
        "modularity": ("Soft modularity", WARNING, "2"),
    }
    right = {"domain": [0.57, 1], "anchor": "y2", "title": {"text": "Epoch"}}
    figure = style.figure(height=280, x="Epoch", xaxis_domain=[0, 0.46], xaxis2=right, yaxis2={"anchor": "x2"})
    means = history.rolling(SMOOTHING, min_periods=1, center=True).mean()
    for column in (column for column in lines if column in history):
        name, colour, side = lines[column]
        shared = {"x": history["epoch"], "name": name, "legendgroup": name, "xaxis": f"x{side}", "yaxis": f"y{side}"}
        dots = {"color": colour, "size": 4, "opacity": 0.4}
        figure.add_scatter(y=history[column], mode="markers", marker=dots, showlegend=False, **shared)
        figure.add_scatter(
            y=means[column], mode="lines", line={"color": colour, "width": 3}, hoverinfo="skip", **shared
        )
    return figure
