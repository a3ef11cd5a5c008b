"""Kuramoto oscillators: their phases on a circle, and how close to step they are over time."""

import numpy as np
import plotly.graph_objects as go

from dashboard.figures import style
from engine.drawing import palette
from engine.hierarchy.kuramoto import Oscillation, Synchronisation

SHARED_TURNING = np.pi / 2  # radians a unit of time; a common frequency changes nothing but the picture


def order_over_time(run: Synchronisation, gap: bool) -> go.Figure:
    """r, or with `gap` 1 − r on a logarithmic axis, where the slope shows λ₂."""
    traces = [
        go.Scatter(
            x=run.times,
            y=np.maximum(1 - oscillation.order, 1e-12) if gap else oscillation.order,
            name=name,
            line={"color": colour, "width": width, "dash": dash},
        )
        for (name, colour, oscillation), width, dash in zip(_sides(run), (5, 2.5), ("solid", "dash"), strict=True)
    ]
    title = "Distance from step, 1 − r" if gap else "Order parameter r"
    axis = {"type": "log", "exponentformat": "power", "minorloglabels": "none"} if gap else {}
    return style.figure(traces, height=320, x="Time", y=title, yaxis=axis)


def phase_circles(run: Synchronisation) -> go.Figure:
    """The original's oscillators on the outer ring and the groups on the inner one, with a button that plays them."""
    rings = list(zip(_sides(run), (1.0, 0.72), strict=True))

    def positions(moment: int) -> list[dict]:
        turned = SHARED_TURNING * run.times[moment] + np.pi / 2
        points = [(radius * np.exp(1j * (side[2].phases[moment] + turned))).astype("c8") for side, radius in rings]
        return [{"type": "scatter", "x": ring.real, "y": ring.imag} for ring in points]

    dots = [
        go.Scatter(
            start,
            name=name,
            mode="markers",
            marker={"color": colour, "opacity": 0.6, "size": 8 + 14 * np.sqrt(side.sizes / side.sizes.sum())},
            hoverinfo="skip",
        )
        for ((name, colour, side), _), start in zip(rings, positions(0), strict=True)
    ]
    line = {"color": palette.FAINT_LINE}
    circles = [
        {"type": "circle", "x0": -r, "y0": -r, "x1": r, "y1": r, "line": line, "layer": "below"} for _, r in rings
    ]
    pace = {"frame": {"duration": 80, "redraw": False}, "transition": {"duration": 0}, "mode": "immediate"}
    play = {"label": "▶ Play", "method": "animate", "args": [None, pace]}
    centred = {"x": 0.5, "y": 0.5, "xanchor": "center", "yanchor": "middle"}
    hidden = {"visible": False, "range": [-1.15, 1.15], "fixedrange": True}
    figure = style.figure(
        dots,
        height=320,
        shapes=circles,
        updatemenus=[{"type": "buttons", "buttons": [play], "showactive": False, **centred}],
        xaxis=hidden,
        yaxis=hidden | {"scaleanchor": "x"},
    )
    return figure.update(frames=[{"data": positions(moment)} for moment in range(len(run.times))])


def _sides(run: Synchronisation) -> list[tuple[str, str, Oscillation]]:
    return [("Original", palette.NEUTRAL, run.original), ("Coarse", palette.ACCENT, run.coarse)]
