"""Vessels on a chart of the coast. Nothing is fetched unless tiles are asked for."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard import escape
from dashboard.figures import style
from engine.core import rounding
from engine.drawing import palette, sea
from engine.drawing.palette import Colouring
from engine.geography import coast, tracks
from engine.geography.view import View

MAX_LEGEND_ENTRIES = 7  # more would not fit on one line; the hot spots are labelled anyway
HEIGHT, ASPECT = 420, 2.1
TILES = "https://tile.openstreetmap.org/{zoom}/{column}/{row}.png"
TILES_CREDIT = "Tiles © OpenStreetMap contributors."
TILES_ACROSS = 4
MAX_TILE_ZOOM = 17
BACKING = "rgba(255, 255, 255, 0.82)"  # of a label
FEW = 10  # selected vessels, which are then drawn boldly


def vessel_map(
    scene: sea.Scene,
    names: np.ndarray,
    colouring: Colouring,
    selection: np.ndarray,
    meetings: pd.DataFrame | None = None,
    tiles: bool = False,
) -> go.Figure:
    """A point's custom data are ["vessel", node] or ["cluster", group]."""
    view, marks = scene.view, []
    if meetings is not None:
        ring = {"color": palette.WARNING, "size": 16, "symbol": "circle-open", "line": {"width": 2}}
        x, y = view.project(meetings)
        times = [f"{time:%Y-%m-%d %H:%M}" for time in meetings["time"]]
        marks.append(go.Scatter(x=x, y=y, **_points(times), marker=ring, name="Where they met"))
    traces = [
        *([] if tiles else land(view, scene.places)),
        *_tracks(scene, colouring, selection),
        *_vessels(scene, names, colouring, selection),
        spot_trace(scene.spots, colouring),
        *marks,
        scale_bar(view),
    ]
    figure = style.figure(traces, height=HEIGHT, showlegend=True, plot_bgcolor=sea.SEA, dragmode="pan", **axes(view))
    figure.update_layout(margin={"pad": 0})
    return figure.update_layout(
        annotations=spot_labels(scene.spots), images=_tiles(view) if tiles else [], uirevision=repr(view)
    )


def axes(view: View) -> dict[str, Any]:
    return {
        "xaxis": {"range": view.x_range, "visible": False},
        "yaxis": {"range": view.y_range, "visible": False, "scaleanchor": "x"},
    }


def land(view: View, places: pd.DataFrame) -> list[go.Scatter]:
    plain: dict[str, Any] = {"hoverinfo": "skip", "showlegend": False}
    shore = {"mode": "lines", "fill": "toself", "line": {"color": sea.SHORE, "width": 0.7}}
    shapes = [
        go.Scatter(x=outline.x, y=outline.y, fillcolor=sea.LAND if outline.is_land else sea.SEA, **shore, **plain)
        for outline in coast.outlines(view)
        if len(outline.x)
    ]
    towns = go.Scatter(
        x=places["x"],
        y=places["y"],
        text=[escape.plotly(name) for name in places["name"]],
        mode="markers+text",
        textposition="top center",
        textfont={"color": sea.FAINT_INK, "size": 12},
        marker={"color": sea.FAINT_INK, "size": 4, "symbol": "square"},
        unselected={"marker": {"opacity": 1}, "textfont": {"color": sea.FAINT_INK}},
        **plain,
    )
    return [*shapes, towns]


def scale_bar(view: View) -> go.Scatter:
    (left, right), y, caption = view.scale_bar()
    return go.Scatter(
        x=[left, right],
        y=[y, y],
        text=[caption, ""],
        mode="lines+markers+text",
        textposition="top right",
        textfont={"color": sea.INK, "size": 13},
        line={"color": sea.INK, "width": 2},
        marker={"symbol": "line-ns-open", "size": 7, "color": sea.INK, "line": {"width": 2}},
        hoverinfo="skip",
        showlegend=False,
    )


def spot_trace(spots: pd.DataFrame, colouring: Colouring) -> go.Scatter:
    texts = [
        escape.plotly(f"{colouring.names[spot.cluster]}: {rounding.share(spot.share)} of its meetings, {spot.place}")
        for spot in spots.itertuples()
    ]
    marker = {"size": spots["size"], "color": [colouring.colours[group] for group in spots["cluster"]], "opacity": 0.85}
    return go.Scatter(
        x=spots["x"],
        y=spots["y"],
        **_points(texts),
        customdata=[["cluster", int(group)] for group in spots["cluster"]],
        marker=marker | {"line": {"color": "white", "width": 2}},
        showlegend=False,
    )


def spot_labels(spots: pd.DataFrame) -> list[dict[str, Any]]:
    """As annotations, which unlike text marks can have a backing."""
    return [
        {
            "x": spot.x,
            "y": spot.y,
            "text": escape.plotly(spot.label),
            "xanchor": "left" if spot.side > 0 else "right",
            "xshift": spot.side * (spot.size / 2 + 1),
            "showarrow": False,
            "bgcolor": BACKING,
            "font": {"color": sea.INK, "size": 13, "weight": 400 if spot.rank else 600},
        }
        for spot in spots[spots["label"] != ""].itertuples()
    ]


def _tracks(scene: sea.Scene, colouring: Colouring, selection: np.ndarray) -> list[go.Scatter]:
    """As SVG, since WebGL would be drawn over the hot spots."""
    node, lines = scene.tracks["node"].to_numpy(), []
    usual = float(np.clip(45 / np.sqrt(len(node) + 1), 0.3, 0.7))
    for (picked, group), part in scene.tracks.groupby([np.isin(node, selection), colouring.groups[node]]):
        is_bold, is_dim = picked and len(selection) < FEW, len(selection) and not picked
        x, y = tracks.broken(part)
        line = {"color": colouring.colours[group], "width": 2.5 if is_bold else 1}
        opacity = 0.95 if is_bold else 0.12 if is_dim else usual
        plain = {"hoverinfo": "skip", "showlegend": False, "legendgroup": str(group)}
        lines.append(go.Scatter(x=x, y=y, mode="lines", line=line, opacity=opacity, **plain))
    return lines


def _vessels(scene: sea.Scene, names: np.ndarray, colouring: Colouring, selection: np.ndarray) -> list[go.Scatter]:
    dots = []
    for group, part in scene.vessels.groupby(colouring.groups[scene.vessels["node"]]):
        picked = np.isin(part["node"], selection)
        marker = {
            "color": colouring.colours[group],
            "size": np.where(picked & (len(selection) < FEW), 12, 5),
            "opacity": np.where(picked | (len(selection) == 0), 1, 0.3),
            "line": {"color": "white", "width": 0.5},
        }
        dots.append(
            go.Scatter(
                x=part["x"],
                y=part["y"],
                **_points([escape.plotly(name) for name in names[part["node"]]]),
                customdata=[["vessel", node] for node in part["node"].tolist()],
                marker=marker,
                name=escape.plotly(colouring.names[group]),
                legendgroup=str(group),
                showlegend=1 < len(colouring.names) <= MAX_LEGEND_ENTRIES,
            )
        )
    return dots


def _points(texts: list[str]) -> dict[str, Any]:
    return {"mode": "markers", "hovertext": texts, "hoverinfo": "text"}


def _tiles(view: View) -> list[dict[str, Any]]:
    """Web Mercator's square tiles lie straight on these axes."""
    zoom = int(np.clip(np.round(np.log2(360 * TILES_ACROSS / view.width)), 0, MAX_TILE_ZOOM))
    side = 360 / 2**zoom
    west, east = (int((x + 180) // side) for x in view.x_range)
    south, north = (int((180 - y) // side) for y in view.y_range)
    placing = {"xref": "x", "yref": "y", "sizex": side, "sizey": side, "sizing": "stretch", "layer": "below"}
    return [
        {
            "source": TILES.format(zoom=zoom, column=column % 2**zoom, row=row),
            "x": column * side - 180,
            "y": 180 - row * side,
        }
        | placing
        for column in range(west - 1, east + 2)
        for row in range(max(north, 0), min(south + 1, 2**zoom))
    ]


def hours(shares: pd.Series, colour: str) -> go.Figure:
    bars = go.Bar(
        x=shares.index, y=shares.to_numpy(), marker={"color": colour}, hovertemplate="%{x}:00, %{y:.0%}<extra></extra>"
    )
    figure = style.figure([bars], height=220, x="Hour (UTC)", margin={"t": 8})
    return figure.update_xaxes(range=[-0.5, 23.5], dtick=3).update_yaxes(tickformat=".0%", rangemode="tozero")
