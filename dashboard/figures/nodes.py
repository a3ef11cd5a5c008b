"""Nodes as points: the network, and projections of the embedding."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from dashboard import escape
from dashboard.figures import style
from dashboard.figures.quick import FIXED, strokes
from engine.core.graph import Graph
from engine.drawing.layout import Drawing, marker_sizes
from engine.drawing.palette import FAINT_LINE, Colouring

OUTLINE = "#3d4b53"
MAX_NAMED = 8  # selected nodes whose names are written beside them
MAX_LEGEND_ENTRIES = 12  # more entries than this stand beside the picture, where they can scroll


def points(
    graph: Graph,
    nodes: np.ndarray,
    xy: np.ndarray,
    colouring: Colouring,
    selection: np.ndarray,
    stressed: np.ndarray | None = None,
    height: int = 440,
) -> go.Figure:
    """`xy` has two or three columns. Each point carries its node's position in the graph as `customdata`.

    `stressed` nodes are drawn large and outlined.
    """
    sizes = marker_sizes(graph, nodes)
    is_stressed = np.isin(nodes, [] if stressed is None else stressed)
    if is_stressed.any():
        sizes = np.where(is_stressed, 1.4 * sizes.max(), 0.7 * sizes)
    selected, groups, flat = np.isin(nodes, selection), colouring.groups[nodes], xy.shape[1] == 2
    names = np.array([escape.plotly(name) for name in graph.display_names[nodes]], dtype=object)
    traces = []
    for group in np.unique(groups):
        inside, title = groups == group, escape.plotly(colouring.names[group])
        marker: dict[str, Any] = {
            "color": colouring.colours[group],
            "size": sizes[inside] * (1 if flat else 0.9),
            "line": {"width": 0},
        }
        if flat and is_stressed.any():
            marker["line"] = {"width": 2 * is_stressed[inside], "color": OUTLINE}
        if flat:
            marker["opacity"] = np.where(selected[inside], 1, 0.15) if selected.any() else 0.88
        elif selected.any():
            marker["size"] = sizes[inside] * np.where(selected[inside], 1.3, 0.4)
        extras: dict[str, Any] = {"unselected": {"marker": {"opacity": 0.15}}} if flat else {}
        traces.append(
            _trace(
                xy[inside],
                name=title,
                meta=title if colouring.title else "",
                marker=marker,
                customdata=nodes[inside].tolist(),
                text=names[inside],
                hovertemplate="%{text}<br>%{meta}<extra></extra>",
                **extras,
            )
        )
    if 0 < selected.sum() <= MAX_NAMED:
        ring = {"symbol": "circle-open", "size": sizes[selected] + 9, "color": "#7d8b93", "line": {"width": 2}}
        traces.append(
            _trace(
                xy[selected],
                mode="markers+text",
                marker=ring,
                text=names[selected],
                textposition="top center",
                hoverinfo="skip",
                showlegend=False,
            )
        )
    hidden = {"visible": False} | FIXED
    figure = style.figure(
        traces, height=height, xaxis=hidden, yaxis=hidden | {"scaleanchor": "x"}, showlegend=bool(colouring.title)
    )
    if len(traces) > MAX_LEGEND_ENTRIES:
        figure.update_layout(legend={"orientation": "v", "x": 1, "yanchor": "top"})
    else:  # room is set aside for the legend, since fitting it would draw every point again
        legend = {"yref": "container", "y": 1, "yanchor": "top"}
        figure.update_layout(legend=legend, margin={"autoexpand": False, "t": 30 + 18 * (len(traces) // 5)})
    if flat:
        return figure
    bare = {"title": "", "showticklabels": False}
    return figure.update_layout(scene={"xaxis": bare, "yaxis": bare, "zaxis": bare}, uirevision="turned")


def network(graph: Graph, drawing: Drawing, colouring: Colouring, selection: np.ndarray, **options: Any) -> go.Figure:
    figure = points(graph, drawing.nodes, drawing.xy, colouring, selection, **options)
    ends = drawing.xy[np.stack([drawing.source, drawing.target], 1)]
    edges = [strokes(ends, FAINT_LINE, 1 if len(ends) < 1000 else 0.5)] if len(ends) else []
    return figure.update_layout(shapes=edges)


def replay(
    graph: Graph, nodes: np.ndarray, frames: dict[int, np.ndarray], colouring: Colouring, selection: np.ndarray
) -> go.Figure:
    """One frame of positions for each epoch, with a slider and a Play button that need no server."""
    stills = {epoch: points(graph, nodes, xy, colouring, selection, height=520) for epoch, xy in frames.items()}
    figure = next(iter(stills.values()))
    figure.frames = [
        go.Frame(name=str(epoch), data=[{"x": trace.x, "y": trace.y} for trace in still.data])
        for epoch, still in stills.items()
    ]
    glide = {"frame": {"duration": 450, "redraw": False}, "transition": {"duration": 400}, "mode": "immediate"}
    steps = [{"label": str(epoch), "method": "animate", "args": [[str(epoch)], glide]} for epoch in frames]
    play = {"label": "▶ Play", "method": "animate", "args": [None, glide]}
    reach = 1.05 * max(np.abs(xy).max() for xy in frames.values())
    return figure.update_layout(
        margin={"autoexpand": True},
        xaxis_range=[-reach, reach],
        yaxis_range=[-reach, reach],
        sliders=[{"steps": steps, "x": 0.12, "len": 0.88, "currentvalue": {"prefix": "After epoch "}}],
        updatemenus=[
            {"type": "buttons", "buttons": [play], "showactive": False, "x": 0, "y": -0.08, "xanchor": "left"}
        ],
    )


def _trace(xy: np.ndarray, mode: str = "markers", **fields: Any) -> Any:
    axes = dict(zip("xyz", xy.T.astype(np.float32), strict=False))
    return (go.Scatter if xy.shape[1] == 2 else go.Scatter3d)(**axes, mode=mode, **fields)
