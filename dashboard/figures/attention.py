"""Figures of attention."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard import escape
from dashboard.figures import style
from engine.drawing.palette import ACCENT, NEUTRAL, WARNING, Colouring

MAX_COLUMNS = 20
MAX_BARS = 120
GAP = 0.02
GLOW = [(0, "rgba(16, 152, 173, 0.1)"), (1, ACCENT)]  # little is faint, on a light page and on a dark one


def _evenly(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    return rows.iloc[np.unique(np.linspace(0, len(rows) - 1, most).round().astype(int))] if len(rows) > most else rows


def heatmaps(table: pd.DataFrame, names: np.ndarray, alpha: float) -> go.Figure:
    """The paper's heatmap: a row for each node, a column for each neighbour by falling weight, and × on exact zeros."""
    ranked = table.dropna(subset="weight").sort_values("weight", ascending=False, kind="stable").groupby("node")
    rows = [_evenly(neighbours, MAX_COLUMNS) for _, neighbours in ranked]
    cells = pd.concat(part.assign(row=number, column=np.arange(1, len(part) + 1)) for number, part in enumerate(rows))
    cells["pair"] = [
        f"{escape.plotly(names[one])} → {escape.plotly(names[other])}"
        for one, other in zip(cells["node"], cells["neighbour"], strict=True)
    ]

    def grid(column: str) -> np.ndarray:
        return cells.pivot(index="row", columns="column", values=column).to_numpy()

    figure = style.figure(height=110 + 26 * len(rows), showlegend=False, margin={"t": 28})
    max_attention = np.nanmax(np.fmax(grid("softmax"), grid("attention")), axis=1, keepdims=True).clip(min=1e-30)
    panels = {"weight": "Input weight", "softmax": "Softmax", "attention": f"Entmax, α = {alpha:g}"}
    for number, (column, title) in enumerate(panels.items()):
        values, axis = grid(column), f"x{number + 1 if number else ''}"
        shade = values / (np.nanmax(values, axis=1, keepdims=True) if column == "weight" else max_attention)
        figure.add_heatmap(
            z=np.where(values == 0, np.nan, shade),
            x0=1,
            zmin=0,
            zmax=1,
            colorscale=GLOW,
            showscale=False,
            xgap=1,
            ygap=1,
            xaxis=axis,
            customdata=values,
            text=grid("pair"),
            hoverongaps=False,
            hovertemplate=f"%{{text}}<br>{title}: %{{customdata:.3g}}<extra></extra>",
        )
        _panel(
            figure,
            number,
            len(panels),
            title,
            title_text="Neighbour",
            showgrid=False,
            zeroline=False,
            range=[0.5, values.shape[1] + 0.5],
        )
    zeros = cells[cells["attention"] == 0]
    figure.add_scatter(
        x=zeros["column"],
        y=zeros["row"],
        xaxis="x3",
        mode="markers",
        name="Exactly zero",
        text=zeros["pair"],
        marker={"symbol": "x-thin", "size": 7, "line": {"color": WARNING, "width": 1.5}},
        hovertemplate="%{text}<br>Exactly zero<extra></extra>",
    )
    row_names = [names[part["node"].iloc[0]] for part in rows]
    return figure.update_layout(yaxis=style.named_axis(row_names) | {"range": [len(rows) - 0.5, -0.5]})


def one_node(table: pd.DataFrame, names: np.ndarray, colouring: Colouring) -> go.Figure:
    """A node's neighbours by falling score: their scores against the threshold, and beside them the attention."""
    rows = _evenly(table.sort_values("score", ascending=False), MAX_BARS)
    neighbours, zero, x = rows["neighbour"].to_numpy(), (rows["attention"] == 0).to_numpy(), np.arange(1, len(rows) + 1)
    text = [
        escape.plotly(name) + " (itself)" * own
        for name, own in zip(names[neighbours], neighbours == rows["node"], strict=True)
    ]
    shared = {
        "x": x,
        "text": text,
        "customdata": neighbours.tolist(),
        "hovertemplate": "%{text}: %{y:.3g}<extra></extra>",
        "showlegend": False,
    }
    colours, right = colouring.node_colours[neighbours], {"xaxis": "x2", "yaxis": "y2"}
    threshold = rows["threshold"].iloc[0]
    traces = [
        go.Scatter(
            y=rows["score"],
            mode="markers",
            marker={"color": colours, "size": 9, "symbol": np.where(zero, "x", "circle")},
            **shared,
        ),
        go.Bar(y=rows["attention"], marker={"color": colours}, textposition="none", **shared, **right),
        go.Scatter(
            x=x,
            y=rows["softmax"],
            name="Softmax",
            mode="lines",
            line={"color": NEUTRAL, "dash": "dot"},
            hoverinfo="skip",
            **right,
        ),
        go.Scatter(
            x=x[zero],
            y=0 * x[zero],
            name="Cut to zero",
            mode="markers",
            marker={"symbol": "x", "size": 7, "color": WARNING},
            hoverinfo="skip",
            **right,
        ),
    ]
    if threshold > rows["score"].min() - 3:  # near α = 1 it is far below every score
        traces.append(
            go.Scatter(
                x=x[[0, -1]],
                y=[threshold] * 2,
                name="Entmax threshold",
                mode="lines",
                line={"color": WARNING, "dash": "dash"},
                hoverinfo="skip",
            )
        )
    across = "Neighbours, by falling score"
    return style.figure(
        traces,
        height=300,
        x=across,
        y="Score",
        xaxis_domain=[0, 0.45],
        xaxis2={"domain": [0.56, 1], "anchor": "y2", "title": {"text": across}},
        yaxis2={"anchor": "x2", "title": {"text": "Attention"}},
    )


def matrices(
    panels: Mapping[str, np.ndarray], cell: np.ndarray, colouring: Colouring, selection: np.ndarray
) -> go.Figure:
    """Whole matrices side by side, each scaled to its own total, with the clusters' colours along their edges."""
    figure = style.figure(height=500, showlegend=False, margin={"t": 28})
    size = cell.max() + 1
    shares = {title: np.sqrt(matrix / (matrix.sum() or 1)).astype(np.float32) for title, matrix in panels.items()}
    darkest = float(np.quantile(np.concatenate([share[share > 0] for share in shares.values()]), 0.98))
    for number, (title, share) in enumerate(shares.items()):
        axis = f"x{number + 1 if number else ''}"
        figure.add_heatmap(
            z=np.where(share > 0, share, np.nan),
            zmin=0,
            zmax=darkest,
            colorscale=GLOW,
            showscale=False,
            xaxis=axis,
            hoverinfo="skip",
        )
        for group in np.unique(colouring.groups):
            cells = cell[colouring.groups == group]
            figure.add_scatter(
                x=[cells.min() - 0.5, cells.max() + 0.5],
                y=[-0.025 * size - 0.5] * 2,
                xaxis=axis,
                mode="lines",
                hoverinfo="text",
                line={"color": colouring.colours[group], "width": 8},
                text=escape.plotly(colouring.names[group]),
            )
        marked = np.unique(cell[selection])
        figure.add_scatter(
            x=marked, y=marked, xaxis=axis, mode="markers", marker={"color": WARNING, "size": 6}, hoverinfo="skip"
        )
        _panel(figure, number, len(shares), title, visible=False, range=[-0.5, size - 0.5])
    return figure.update_layout(yaxis={"visible": False, "range": [size - 0.5, -0.05 * size - 0.5]})


def noise_scores(scores: np.ndarray, planted: np.ndarray | None) -> go.Figure:
    kinds = (
        {"Edges": (scores, NEUTRAL)}
        if planted is None
        else {"Real edges": (scores[~planted], NEUTRAL), "Planted noise": (scores[planted], WARNING)}
    )
    bounds = np.linspace(0, 1, 26)
    traces = [
        go.Bar(x=bounds[:-1] + 0.02, y=np.histogram(values, bounds)[0], name=name, marker={"color": colour})
        for name, (values, colour) in kinds.items()
    ]
    return style.figure(traces, height=330, x="Noise score", y="Edges", barmode="stack", bargap=0.05)


def _panel(figure: go.Figure, number: int, count: int, title: str, **axis: object) -> None:
    left, right = number / count + (GAP if number else 0), (number + 1) / count
    figure.update_layout({f"xaxis{number + 1 if number else ''}": {"domain": [left, right], "anchor": "y", **axis}})
    figure.add_annotation(
        text=title,
        x=(left + right) / 2,
        y=1,
        xref="paper",
        yref="paper",
        xanchor="center",
        yanchor="bottom",
        showarrow=False,
        font={"size": 14},
    )
