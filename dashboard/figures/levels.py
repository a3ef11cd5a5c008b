"""One run at several values of K."""

import itertools

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard import escape
from dashboard.figures import style
from engine.core.shortening import shortened
from engine.drawing import palette
from engine.explain.levels import CommunityTree

ROW_PIXELS = 24
MAX_HEIGHT = 1_400
MAX_LABEL = 46  # characters
LEVEL_CHARACTERS = 84  # for all the gaps between levels; the last gap has two levels' names
MIN_SHARE_NAMED = 0.025  # of the nodes; the name of a thinner band would run into its neighbour's


def support_by_k(table: pd.DataFrame, k: int, best: list[int]) -> go.Figure:
    """The best supported values of K are larger, and a line stands at the one that is shown."""
    is_best = table["k"].isin(best)
    line = go.Scatter(
        x=table["k"],
        y=table["support"],
        mode="lines+markers",
        line={"color": palette.ACCENT},
        marker={"size": np.where(is_best, 13, 6), "color": np.where(is_best, palette.WARNING, palette.ACCENT)},
        hovertemplate="K = %{x}: support %{y:.2f}<extra></extra>",
    )
    figure = style.figure([line], height=280, x="K", y="Support", margin={"t": 8})
    ticks = [tick for tick in (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000) if tick <= 1.5 * table["k"].max()]
    figure.update_xaxes(type="log", tickvals=ticks)
    return figure.add_vline(k, line={"color": palette.NEUTRAL, "dash": "dot"})


def splits(tree: CommunityTree) -> go.Figure:
    """A column of clusters for each level, with a band for the nodes that two of them share."""
    clusters, levels = tree.clusters, list(tree.nodes)[1:]
    first_row = clusters.reset_index().groupby("level")["index"].min()
    colours = [palette.colour(number) for number in clusters["colour_number"]]
    bands = []
    for coarse, fine in itertools.pairwise(levels):
        pairs = tree.nodes[[coarse, fine]].set_axis(["source", "target"], axis="columns")
        shared = pairs[(pairs >= 0).all(axis="columns")] + np.array([first_row[coarse], first_row[fine]])
        bands.append(shared.value_counts(sort=False).reset_index())
    links = pd.concat(bands)
    has_room = clusters["size"] >= MIN_SHARE_NAMED * len(tree.nodes)
    longest = LEVEL_CHARACTERS // (len(levels) - 1)
    diagram = go.Sankey(
        node={
            "label": [
                escape.plotly(shortened(name, longest)) if fits else ""
                for name, fits in zip(clusters["name"], has_room, strict=True)
            ],
            "customdata": [
                f"<b>{escape.plotly(row.name)}</b><br>{escape.plotly(row.members)}" for row in clusters.itertuples()
            ],
            "hovertemplate": "%{customdata}",
            "color": colours,
            "pad": 6,
            "line": {"width": 0},
        },
        link={
            "source": links["source"],
            "target": links["target"],
            "value": links["count"],
            "color": [style.faded(colours[row], 0.3) for row in links["target"]],
        },
        valueformat=",",
        valuesuffix=" nodes",
        textfont={"shadow": "none"},
    )
    figure = style.figure([diagram], height=420, xaxis_visible=False, yaxis_visible=False)
    for place, level in zip(np.linspace(0, 1, len(levels)), levels, strict=True):
        figure.add_annotation(
            text=f"<b>K = {level}</b>", x=place, y=1, xref="paper", yref="paper", yanchor="bottom", showarrow=False
        )
    return figure


def community_tree(tree: CommunityTree) -> go.Figure:
    """Each cluster hangs under the one that holds most of it. A point's `customdata` is its row in `tree.clusters`."""
    clusters, levels = tree.clusters, list(tree.nodes)[1:]
    depth = clusters["level"].map({level: place for place, level in enumerate(levels, 1)}).to_numpy()
    first_row = np.searchsorted(depth, depth - 1)
    parents = np.where(clusters["parent"] >= 0, first_row + clusters["parent"], len(clusters))  # the root comes last
    heights, is_leaf = _heights(parents)
    x = np.append(depth, 0.4)
    gap = np.full(len(parents), np.nan)
    branches = go.Scatter(
        x=np.column_stack([x[parents], x[parents], depth, gap]).ravel(),
        y=np.column_stack([heights[parents], heights[:-1], heights[:-1], gap]).ravel(),
        mode="lines",
        line={"color": palette.NEUTRAL, "width": 1.2},
        hoverinfo="skip",
    )
    captions = [f"{row.size:,}: {row.members}" for row in clusters.itertuples()]
    points = go.Scatter(
        x=depth,
        y=heights[:-1],
        mode="markers+text",
        text=[
            escape.plotly(shortened(text, MAX_LABEL)) if leaf else ""
            for text, leaf in zip(captions, is_leaf, strict=True)
        ],
        textposition="middle right",
        marker={
            "size": 8 + 22 * np.sqrt(clusters["size"] / clusters["size"].max()),
            "color": [palette.colour(number) for number in clusters["colour_number"]],
            "opacity": 1,
        },
        customdata=list(range(len(clusters))),
        hovertext=[
            escape.plotly(f"{row.name} at K = {row.level}, {row.size:,} nodes: {row.members}")
            for row in clusters.itertuples()
        ],
        hoverinfo="text",
        cliponaxis=False,
    )
    height = int(np.clip(80 + ROW_PIXELS * is_leaf.sum(), 320, MAX_HEIGHT))
    figure = style.figure([branches, points], height=height, showlegend=False, margin={"r": 300})
    figure.update_xaxes(tickvals=list(range(1, len(levels) + 1)), ticktext=[f"K = {level}" for level in levels])
    figure.update_xaxes(side="top", showgrid=False, zeroline=False, range=[0.3, len(levels) + 0.1])
    return figure.update_yaxes(visible=False, autorange="reversed")


def _heights(parents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each cluster and then the root: leaves one apart in the tree's order, the others amid their children."""
    heights, next_leaf = np.zeros(len(parents) + 1), itertools.count()

    def place(row: int) -> float:
        below = [place(child) for child in np.flatnonzero(parents == row).tolist()]
        heights[row] = (below[0] + below[-1]) / 2 if below else next(next_leaf)
        return heights[row]

    place(len(parents))
    return heights, ~np.isin(np.arange(len(parents)), parents)
