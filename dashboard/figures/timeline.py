"""A timeline's alluvial diagram, its animation and one node's history."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from dashboard import escape
from dashboard.figures import style, tracks
from engine.core.shortening import shortened
from engine.drawing import alluvial, palette, sea
from engine.geography.places import labels_in
from engine.temporal.film import Film, Frame
from engine.temporal.history import Timeline

MAX_TICKS = 10
MAX_HOVERED_RIBBONS = 600
MAX_NAMES = 16  # in the network; with more clusters only the largest are named
EVENT_SYMBOLS = {"birth": "star", "death": "x", "merge": "triangle-right", "split": "triangle-left"}
GLIDE_MS, PAUSE_MS = 700, 600


def alluvial_diagram(days: Timeline, followed: int | None = None) -> go.Figure:
    """A block's custom data are its period and cluster. `followed` is a node, whose path is drawn over it."""
    blocks, ribbons = days.alluvial()
    bands = []
    for cluster, own in ribbons.groupby("from_cluster"):
        outlines = np.pad(alluvial.ribbon_outlines(own), ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        x, y = outlines.reshape(-1, 2).astype(np.float32).T
        fill = {"fill": "toself", "fillcolor": palette.colour(cluster), "mode": "none", "hoverinfo": "skip"}
        bands.append(go.Scatter(x=x, y=y, opacity=0.42, zorder=-1, showlegend=False, **fill))
    columns = go.Bar(
        x=blocks["period"],
        y=blocks["nodes"],
        base=blocks["top"],
        width=alluvial.BLOCK_WIDTH,
        marker={"color": [palette.colour(cluster) for cluster in blocks["cluster"]], "line": {"width": 0}},
        customdata=blocks[["period", "cluster"]].to_numpy().tolist(),
        hovertext=[
            escape.plotly(f"{days.name_of(block.cluster)}, {days.captions[block.period]}: {block.nodes:,} nodes")
            for block in blocks.itertuples()
        ],
        hoverinfo="text",
        showlegend=False,
    )
    middles = (blocks["top"] + blocks["nodes"] / 2).set_axis(
        list(zip(blocks["period"], blocks["cluster"], strict=True))
    )
    marks = [_ribbon_notes(days, ribbons), *_event_marks(days, middles.to_dict())]
    if followed is not None:
        path = [middles.to_dict().get(step) for step in enumerate(days.clusters[:, followed].tolist())]
        name = escape.plotly(days.graph.display_names[followed])
        line = {
            "line": {"color": sea.INK, "width": 2.5},
            "marker": {"size": 9, "line": {"color": "white", "width": 1.5}},
        }
        marks.append(go.Scatter(y=path, mode="lines+markers", name=name, hoverinfo="skip", **line))
    names = [_block_label(days, block) for block in alluvial.labelled_blocks(blocks).itertuples()]
    figure = style.figure(
        [*bands, columns, *marks], height=430, annotations=names, showlegend=True, xaxis=_time_axis(days)
    )
    return figure.update_yaxes(visible=False, autorange="reversed")


def _block_label(days: Timeline, block: Any) -> dict[str, Any]:
    """The first period's stand to the left, clear of the ribbons. Later ones lie over them, on a backing."""
    side, font = 1 if block.period else -1, {"size": 13, "weight": 600}
    return {
        "x": block.period + side * alluvial.BLOCK_WIDTH / 2,
        "y": block.middle,
        "text": escape.plotly(shortened(days.name_of(block.cluster))),
        "xanchor": "left" if side > 0 else "right",
        "xshift": 4 * side,
        "showarrow": False,
        **({"bgcolor": tracks.BACKING, "font": font | {"color": sea.INK}} if block.period else {"font": font}),
    }


def _time_axis(days: Timeline) -> dict[str, Any]:
    ticks = list(range(0, len(days.captions), (len(days.captions) - 1) // MAX_TICKS + 1))
    texts = [days.captions[tick].replace(" ", "<br>") for tick in ticks]
    return {"tickvals": ticks, "ticktext": texts, "showgrid": False, "zeroline": False}


def _ribbon_notes(days: Timeline, ribbons: Any) -> go.Scatter:
    """Unseen points, by which the ribbons answer the pointer."""
    ribbons = ribbons.nlargest(MAX_HOVERED_RIBBONS, "nodes")
    texts = [
        escape.plotly(f"{flow.nodes:,} from {days.name_of(flow.from_cluster)} to {days.name_of(flow.to_cluster)}")
        for flow in ribbons.itertuples()
    ]
    y = (ribbons["from_top"] + ribbons["to_top"] + ribbons["nodes"]) / 2
    unseen = {"mode": "markers", "marker": {"color": "rgba(0, 0, 0, 0)"}, "showlegend": False}
    return go.Scatter(x=ribbons["period"] - 0.5, y=y, hovertext=texts, hoverinfo="text", **unseen)


def _event_marks(days: Timeline, middles: dict[tuple[int, int], float]) -> list[go.Scatter]:
    """On the block that is born, merged or broken away, and on a dying cluster's last."""
    events, marks = days.events.assign(period=days.happenings["period"]), []
    for kind, own in events.groupby("event"):
        places = [
            (event.period - (kind == "death"), event.others[0] if kind == "split" else event.cluster)
            for event in own.itertuples()
        ]
        marker = {"symbol": EVENT_SYMBOLS[kind], "size": 12, "color": "white", "line": {"color": sea.INK, "width": 1.2}}
        marks.append(
            go.Scatter(
                x=[period for period, _ in places],
                y=[middles[place] for place in places],
                customdata=places,
                hovertext=[escape.plotly(told) for told in own["description"]],
                hoverinfo="text",
                mode="markers",
                marker=marker,
                name=kind.capitalize(),
            )
        )
    return marks


def animation(days: Timeline, film: Film, selection: np.ndarray) -> go.Figure:
    """The map, if there is one, beside the network. The slider and Play run in the browser."""
    view, still = film.view, []
    if view:
        still = [*tracks.land(view, labels_in(view, [], spacing=1.8)), tracks.scale_bar(view)]
    moving = [_moving(days, film, period, selection) for period in range(len(film.frames))]
    places = list(range(len(still), len(still) + len(moving[0])))
    figure = style.figure([*still, *moving[0]], height=470, showlegend=False, margin={"t": 8}, dragmode="pan")
    figure.frames = [go.Frame(data=traces, traces=places, name=str(period)) for period, traces in enumerate(moving)]
    everywhere = np.vstack([frame.xy for frame in film.frames])
    (left, bottom), (right, top) = np.nanmin(everywhere, 0) - 0.25, np.nanmax(everywhere, 0) + 0.25
    figure.update_layout(
        xaxis2={"domain": [0.57 if view else 0, 1], "range": [left, right], "visible": False, "anchor": "y2"},
        yaxis2={"range": [bottom, top], "visible": False, "anchor": "x2", "scaleanchor": "x2"},
        **_player(days),
    )
    if not view:
        return figure.update_layout(xaxis={"visible": False}, yaxis={"visible": False})
    water = {"type": "rect", "xref": "x domain", "yref": "y domain", "x0": 0, "x1": 1, "y0": 0, "y1": 1}
    water |= {"fillcolor": sea.SEA, "layer": "below", "line": {"width": 0}}
    return figure.update_layout(shapes=[water], **tracks.axes(view)).update_layout(xaxis_domain=[0, 0.56])


def _moving(days: Timeline, film: Film, period: int, selection: np.ndarray) -> list[go.Scatter]:
    """The traces that change from frame to frame. Points have ids, so that each glides to its next place."""
    frame, colouring = film.frames[period], days.colouring(period)
    network: dict[str, Any] = {"xaxis": "x2", "yaxis": "y2"}
    x, y = np.pad(frame.xy[frame.edges], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2).T
    faint: dict[str, Any] = {"mode": "lines", "hoverinfo": "skip"}
    size = float(np.clip(110 / np.sqrt(len(film.nodes)), 4, 10))
    traces = [
        go.Scatter(x=x, y=y, line={"color": palette.FAINT_LINE, "width": 0.6, "simplify": False}, **faint, **network),
        go.Scatter(**_dots(days, film, frame.xy, colouring, selection, size), **network),
        go.Scatter(**_names(days, frame, period), **network),
    ]
    if frame.at_sea is None or frame.tracks is None or frame.spots is None:
        return traces
    spots = frame.spots[frame.spots["label"] != ""]
    labels = go.Scatter(
        x=spots["x"],
        y=spots["y"],
        ids=[str(cluster) for cluster in spots["cluster"]],
        text=[escape.plotly(label) for label in spots["label"]],
        mode="markers+text",
        marker={"size": spots["size"], "symbol": "circle-open", "line": {"width": 2}}
        | {"color": [palette.colour(cluster) for cluster in spots["cluster"]]},
        textposition=["middle right" if side > 0 else "middle left" for side in spots["side"]],
        textfont={"color": sea.INK, "size": 13, "weight": 600, "shadow": "0 0 3px white, 0 0 3px white, 0 0 3px white"},
        hoverinfo="skip",
    )
    lines = go.Scatter(x=frame.tracks[0], y=frame.tracks[1], line={"color": palette.FAINT_LINE, "width": 0.7}, **faint)
    return [*traces, lines, go.Scatter(**_dots(days, film, frame.at_sea, colouring, selection, 6)), labels]


def _dots(
    days: Timeline, film: Film, xy: np.ndarray, colouring: palette.Colouring, selection: np.ndarray, size: float
) -> dict[str, Any]:
    present = ~np.isnan(xy[:, 0])
    nodes = film.nodes[present]
    picked = np.isin(nodes, selection)
    # Numbers on a stepped scale, since Plotly checks a list of colours one by one.
    scale = [
        ((group + end) / len(colouring.colours), shade)
        for group, shade in enumerate(colouring.colours)
        for end in (0, 1)
    ]
    marker = {"color": colouring.groups[nodes], "colorscale": scale, "cmin": -0.5, "cmax": len(colouring.colours) - 0.5}
    marker |= {"size": size + 3 * picked, "line": {"width": 1.5 * picked, "color": sea.INK}}
    names = [escape.plotly(name) for name in days.graph.display_names[nodes]]
    points = {"x": xy[present, 0], "y": xy[present, 1], "ids": nodes.astype(str), "mode": "markers", "marker": marker}
    return points | {"hovertext": names, "hoverinfo": "text"}


def _names(days: Timeline, frame: Frame, period: int) -> dict[str, Any]:
    sizes = np.bincount(days.clusters[period] + 2)[frame.centres["cluster"].to_numpy(int) + 2]
    named = frame.centres.iloc[np.argsort(-sizes, kind="stable")[:MAX_NAMES]]
    longest = 24 if len(frame.centres) <= 9 else 11
    whole = map(days.name_of, named["cluster"])
    names = [shortened(name.removeprefix("Around ") if len(name) > longest else name, longest) for name in whole]
    return {
        "x": named["x"],
        "y": named["y"] + 0.04,
        "ids": [str(cluster) for cluster in named["cluster"]],
        "text": [escape.plotly(name) for name in names],
        "mode": "text",
        "textposition": "top center",
        "textfont": {"size": 13 if len(frame.centres) <= 9 else 10},
        "hoverinfo": "skip",
    }


def _player(days: Timeline) -> dict[str, Any]:
    def pace(frame: int, glide: int) -> dict[str, Any]:
        return {"mode": "immediate", "frame": {"duration": frame, "redraw": False}, "transition": {"duration": glide}}

    steps = [
        {"label": caption, "method": "animate", "args": [[str(period)], pace(GLIDE_MS // 2, GLIDE_MS // 2)]}
        for period, caption in enumerate(days.captions)
    ]
    buttons = [
        {
            "label": "Play",
            "method": "animate",
            "args": [None, pace(GLIDE_MS + PAUSE_MS, GLIDE_MS) | {"fromcurrent": True}],
        },
        {"label": "Pause", "method": "animate", "args": [[None], pace(0, 0)]},
    ]
    below = {"y": 0, "yanchor": "top", "xanchor": "left"}
    on_white = {"bgcolor": "white", "font": {"color": sea.INK, "size": 14}}
    return {
        "sliders": [
            {"steps": steps, "x": 0.16, "len": 0.82, "pad": {"t": 4}, "currentvalue": {"font": {"size": 15}}, **below}
        ],
        "updatemenus": [
            {
                "type": "buttons",
                "direction": "left",
                "buttons": buttons,
                "showactive": False,
                "x": 0,
                "pad": {"t": 26},
                **below,
                **on_white,
            }
        ],
    }
