"""Figures about the clusters themselves."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard import escape
from dashboard.figures import style
from engine.drawing.palette import Colouring

MAX_WRITTEN_CELLS = 200


def bars(
    names: Sequence[str], values: np.ndarray, colours: Sequence[str], x: str, form: str = ",", height: int = 280
) -> go.Figure:
    """One horizontal bar a name, first on top."""
    bar = go.Bar(
        y=np.arange(len(names)),
        x=values,
        orientation="h",
        marker={"color": list(colours)},
        customdata=list(range(len(names))),
        texttemplate=f"%{{x:{form}}}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="x",
    )
    figure = style.figure(
        [bar], height=max(height, 60 + 17 * len(names)), x=x, margin={"t": 8, "r": 45}, xaxis_tickformat=form
    )
    return figure.update_layout(yaxis=style.named_axis(names) | {"autorange": "reversed"})


def sizes(colouring: Colouring) -> go.Figure:
    counts = np.bincount(colouring.groups)
    return bars(colouring.names[: len(counts)], counts, colouring.colours[: len(counts)], "Nodes")


def confusion(labels: Colouring, clusters: Colouring) -> go.Figure:
    """Labels are ordered by the cluster that holds most of them, so that agreement runs down the diagonal."""
    table = pd.crosstab(labels.groups, clusters.groups)
    table = table.iloc[np.argsort(table.to_numpy().argmax(1), kind="stable")]
    rows, columns = [labels.names[group] for group in table.index], [clusters.names[group] for group in table.columns]
    cells = go.Heatmap(
        z=table.div(table.sum(axis=1), axis=0).to_numpy(),
        zmin=0,
        zmax=1,
        colorscale=style.SHADES,
        showscale=False,
        xgap=2,
        ygap=2,
        text=table.to_numpy(),
        texttemplate="%{text}" if table.size <= MAX_WRITTEN_CELLS else "",
        textfont={"color": style.ON_SHADES},
        hovertext=[[f"{escape.plotly(row)} in {escape.plotly(column)}" for column in columns] for row in rows],
        hovertemplate="%{hovertext}: %{text}, or %{z:.0%} of the label<extra></extra>",
    )
    figure = style.figure([cells], height=max(280, 90 + 15 * len(rows)), margin={"t": 8})
    return figure.update_layout(
        xaxis=style.named_axis(columns), yaxis=style.named_axis(rows) | {"autorange": "reversed"}
    )
