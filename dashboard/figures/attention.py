"""Figures of attention."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard import escape
from dashboard.figures import style
from engine.core.shortening import shortened
from engine.drawing.palette import ACCENT, NEUTRAL, WARNING, Colouring

GAP = 0.02
# Little is faint, and the page's own text stays readable on much, in a light theme and in a dark one.
GLOW = [(0, "rgba(16, 152, 173, 0.1)"), (1, "rgba(16, 152, 173, 0.75)")]
MAX_NAMED_ON_AXIS = 30
SHORT_NAME = 5  # characters
CELL_WIDTH = 13  # characters a line, where names are longer
CORNER = 0.42, 0.3  # where a cell's × stands, right of its middle and above it


def column_count(names: np.ndarray) -> int:
    """How many neighbours a row of the heatmap has room to name."""
    return 16 if max(len(str(name)) for name in names[:1000]) <= SHORT_NAME else 8


def heatmap_cells(table: pd.DataFrame, columns: int) -> pd.DataFrame:
    """The rows of an attention table that are drawn, each with its `row` and `column`. No α changes which they are.

    Where there are too many, half are the highest scores, which are the last to be cut, and half a sample of the rest.
    """
    parts = []
    for row, (_, neighbours) in enumerate(table.dropna(subset="weight").groupby("node", sort=False)):
        ranked, best = neighbours.sort_values("score", ascending=False, kind="stable"), columns // 2
        if len(ranked) > columns:
            ranked = ranked.iloc[np.r_[:best, np.linspace(best, len(ranked) - 1, columns - best).round().astype(int)]]
        ranked = ranked.sort_values("weight", ascending=False, kind="stable")
        parts.append(ranked.assign(row=row, column=np.arange(1, len(ranked) + 1)))
    return pd.concat(parts)


def heatmaps(cells: pd.DataFrame, names: np.ndarray, alpha: float) -> go.Figure:
    """The paper's heatmap, with each neighbour's name in its cell, and × on exact zeros.

    assets/alpha.js finds the parts that α moves by their names.
    """
    cells = cells.assign(
        pair=[escape.plotly(f"{names[one]} → {names[other]}") for one, other in cells[["node", "neighbour"]].to_numpy()]
    )

    def grid(column: str) -> np.ndarray:
        return cells.pivot(index="row", columns="column", values=column).to_numpy()

    nodes = cells["node"].unique()
    figure = style.figure(height=40 + 35 * len(nodes), showlegend=False, margin={"t": 28})
    panels = {
        "attention": (f"Attention at α = {alpha:g}", (0, 0.75)),
        "softmax": ("Softmax, α = 1", (0.765, 0.875)),
        "weight": ("Edge weight", (0.89, 1)),
    }
    for number, (column, (title, domain)) in enumerate(panels.items()):
        values = grid(column)
        most = np.fmax(values, grid("softmax")) if column == "attention" else values
        figure.add_heatmap(
            name=column,
            z=np.where(values == 0, np.nan, values / np.nanmax(most, axis=1, keepdims=True).clip(min=1e-30)),
            x0=1,
            zmin=0,
            zmax=1,
            colorscale=GLOW,
            showscale=False,
            xgap=2 if column == "attention" else 1,
            ygap=2,
            xaxis=_axis(number),
            customdata=values,
            text=grid("pair").tolist(),
            meta=list(CORNER),
            hoverongaps=False,
            hovertemplate=f"%{{text}}<br>{column.capitalize()}: %{{customdata:.3g}}<extra></extra>",
        )
        _panel(figure, number, domain, title, column, visible=False, range=[0.5, values.shape[1] + 0.5])
    figure.add_scatter(
        name="Neighbours",
        x=cells["column"],
        y=cells["row"],
        mode="text",
        text=[_in_a_cell(names[node]) for node in cells["neighbour"]],
        textfont={"size": 11},
        hoverinfo="skip",
    )
    zeros = cells[cells["attention"] == 0]
    figure.add_scatter(
        name="Exactly zero",
        x=zeros["column"] + CORNER[0],
        y=zeros["row"] - CORNER[1],
        mode="markers",
        text=zeros["pair"].tolist(),
        marker={"symbol": "x-thin", "size": 6, "line": {"color": WARNING, "width": 1.5}},
        hovertemplate="%{text}<br>Exactly zero<extra></extra>",
    )
    rows = style.named_axis(names[nodes]) | {"range": [len(nodes) - 0.5, -0.5]}
    return figure.update_layout(yaxis=rows, hoverdistance=40)


def neighbour_names(table: pd.DataFrame, names: np.ndarray) -> list[str]:
    return [
        f"{names[other]}{' (itself)' * (one == other)}"
        for one, other in table[["node", "neighbour"]].to_numpy().tolist()
    ]


def one_node(ranked: pd.DataFrame, names: np.ndarray, colouring: Colouring, max_drawn: int) -> go.Figure:
    """A node's attention table, by falling score: the scores against the threshold, and beside them the attention.

    assets/alpha.js finds the parts that α moves by their names.
    """
    rows, node = ranked[:max_drawn], ranked["node"].iloc[0]
    neighbours, x, called = rows["neighbour"].to_numpy(), np.arange(1, len(rows) + 1), neighbour_names(rows, names)
    shared = {
        "x": x,
        "text": [escape.plotly(name) for name in called],
        "customdata": neighbours.tolist(),
        "hovertemplate": "%{text}: %{y:.3g}<extra></extra>",
        "showlegend": False,
    }
    colours, right, plain = colouring.node_colours[neighbours], {"xaxis": "x2", "yaxis": "y2"}, {"hoverinfo": "skip"}
    zeros, threshold, is_few = x[rows["attention"] == 0], rows["threshold"].iloc[0], len(rows) <= MAX_NAMED_ON_AXIS
    traces = [
        go.Scatter(y=rows["score"], mode="markers", marker={"color": colours, "size": 9 if is_few else 6}, **shared),
        go.Scatter(
            name="Threshold",
            x=[0.5, len(rows) + 0.5],
            y=[threshold] * 2,
            visible=bool(np.isfinite(threshold)),
            mode="lines",
            line={"color": WARNING, "dash": "dash"},
            **plain,
        ),
        go.Scatter(
            name="The node itself",
            x=x[neighbours == node],
            y=rows["score"][neighbours == node],
            mode="markers",
            marker={"symbol": "square-open", "size": 15, "color": ACCENT, "line": {"width": 2}},
            **plain,
        ),
        go.Bar(
            name="attention",
            y=rows["attention"],
            marker={"color": colours, "line": {"width": 0}},
            textposition="none",
            **shared,
            **right,
        ),
        go.Scatter(
            name="Softmax, α = 1",
            x=x,
            y=rows["softmax"],
            mode="lines",
            line={"color": NEUTRAL, "dash": "dot"},
            **plain,
            **right,
        ),
        go.Scatter(
            name="Cut to zero",
            x=zeros,
            y=0 * zeros,
            mode="markers",
            marker={"symbol": "x", "size": 7 if is_few else 4, "color": WARNING},
            **plain,
            **right,
        ),
    ]
    across: dict[str, Any] = {"title": {"text": "Neighbours, by falling score"}, "automargin": True}
    if is_few:
        across |= style.named_axis(called, 20) | {"tickvals": x.tolist(), "tickangle": -60, "tickfont": {"size": 10}}
    figure = style.figure(
        traces,
        height=400,
        y="Score",
        yaxis_range=[rows["score"].min() - 1, rows["score"].max() + 0.4],  # so that only the threshold moves
        margin={"t": 56},
        xaxis=across | {"domain": [0, 0.46]},
        xaxis2=across | {"domain": [0.55, 1], "anchor": "y2"},
        yaxis2={"anchor": "x2", "title": {"text": "Attention"}},
    )
    cut = (ranked["attention"][ranked["neighbour"] != node] == 0).sum()
    name = escape.plotly(shortened(names[node], 40))
    count = f"Node <b>{name}</b> cuts <b>{cut:,} of {len(ranked) - 1:,}</b> neighbours to zero"
    above = {"x": 0, "y": 1, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom", "yshift": 30}
    return figure.add_annotation(name="count", text=count, showarrow=False, font={"size": 16}, **above)


def matrices(
    panels: Mapping[str, np.ndarray], cell: np.ndarray, colouring: Colouring, selection: np.ndarray
) -> go.Figure:
    """Whole matrices side by side, each scaled to its own total, with the clusters' colours along their edges."""
    figure = style.figure(height=500, showlegend=False, margin={"t": 28})
    size = cell.max() + 1
    shares = {title: np.sqrt(matrix / (matrix.sum() or 1)).astype(np.float32) for title, matrix in panels.items()}
    darkest = float(np.quantile(np.concatenate([share[share > 0] for share in shares.values()]), 0.98))
    for number, (title, share) in enumerate(shares.items()):
        axis = _axis(number)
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
        domain = number / len(shares) + (GAP if number else 0), (number + 1) / len(shares)
        _panel(figure, number, domain, title, title, visible=False, range=[-0.5, size - 0.5])
    return figure.update_layout(yaxis={"visible": False, "range": [size - 0.5, -0.05 * size - 0.5]})


def noise_scores(scores: np.ndarray, planted: np.ndarray | None, cut: float | None) -> go.Figure:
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
    figure = style.figure(traces, height=320, x="Noise score", y="Edges", barmode="stack", bargap=0.05)
    if cut is not None:
        line = {"color": ACCENT, "dash": "dash"}
        figure.add_vline(cut, line=line, annotation_text="The cut", annotation_position="top")
    return figure


def _in_a_cell(name: object) -> str:
    """On at most two lines."""
    width = CELL_WIDTH - 3 * str(name).isupper()  # capitals are wider
    first, *rest = textwrap.wrap(str(name), width) or [""]
    lines = [first, shortened(" ".join(rest), width)] if rest else [first]
    return "<br>".join(map(escape.plotly, lines))


def _axis(number: int) -> str:
    return f"x{number + 1 if number else ''}"


def _panel(figure: go.Figure, number: int, domain: tuple[float, float], title: str, name: str, **axis: object) -> None:
    figure.update_layout({_axis(number).replace("x", "xaxis"): {"domain": domain, "anchor": "y", **axis}})
    figure.add_annotation(
        name=name,
        text=title,
        x=sum(domain) / 2,
        y=1,
        xref="paper",
        yref="paper",
        xanchor="center",
        yanchor="bottom",
        showarrow=False,
        font={"size": 13},
    )
