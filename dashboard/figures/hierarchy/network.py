"""The coarse graph. A group stands at the mean of its members' places, so it holds still as the size changes."""

import numpy as np
import plotly.graph_objects as go
from scipy import sparse

from dashboard import escape
from dashboard.figures import style
from dashboard.figures.quick import strokes
from engine.core.graph import edges_of
from engine.drawing import palette
from engine.drawing.palette import Colouring
from engine.hierarchy.coarse import CoarseGraph, group_means
from engine.hierarchy.tree import Hierarchy

MAX_GROUPS = 250
MAX_EDGES = 500
LINK_WIDTHS = (0.8, 2.0, 4.0)
WHOLE_DIAMETER = 90  # pixels, of a group that holds every node
HIDDEN_AXIS = {"visible": False}


def coarse_network(
    tree: Hierarchy, size: int, places: np.ndarray, colouring: Colouring, selection: np.ndarray
) -> go.Figure:
    """Area shows a group's size, and colour its members' commonest. A marker's `customdata` is its group."""
    groups = tree.leaf_groups(size)
    coarse, centres = CoarseGraph.of(tree.adjacency, groups), group_means(places, groups)
    picked = np.bincount(groups, np.isin(tree.nodes, selection)) > 0
    shown = np.lexsort((~picked, -coarse.sizes))[:MAX_GROUPS]  # largest first, so small ones lie on top
    shades = sparse.csr_array((np.ones(len(groups)), (groups, colouring.groups[tree.nodes])))[shown].argmax(axis=1)
    examples = tree.graph.display_names[tree.nodes[np.unique(groups, return_index=True)[1]]]
    markers = go.Scatter(
        x=centres[shown, 0],
        y=centres[shown, 1],
        mode="markers",
        marker={
            "size": np.maximum(WHOLE_DIAMETER * np.sqrt(coarse.sizes[shown] / tree.n_nodes), 4),
            "color": np.asarray(colouring.colours)[shades].tolist(),
            "opacity": np.where(picked[shown], 1, 0.25) if picked.any() else 0.85,
            "line": {"width": 0},
        },
        customdata=shown.tolist(),
        text=[
            _hover(group, coarse.sizes[group], examples[group], colouring.names[shade])
            for group, shade in zip(shown, shades, strict=True)
        ],
        hoverinfo="text",
    )
    ranges = _window(places, centres[shown])
    return style.figure(
        [markers],
        shapes=_links(centres[shown], coarse.weights[shown][:, shown]),
        height=245,
        showlegend=False,
        margin={"t": 8},
        xaxis=HIDDEN_AXIS | {"range": ranges[0]},
        yaxis=HIDDEN_AXIS | {"range": ranges[1]},
    )


def _window(places: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The x and y ranges. Means of scattered members crowd the middle, so zoom in on them, but only by doubling."""
    middle = places.mean(axis=0)
    reach = abs(places - middle).max(axis=0) + 1e-9
    filled = max((abs(centres - middle) / reach).max(), 1 / 32)
    half = 1.15 * reach * 2 ** np.ceil(np.log2(filled))
    return np.column_stack([middle - half, middle + half])


def _links(places: np.ndarray, weights: sparse.csr_array) -> list[dict]:
    """The heaviest edges, in three widths."""
    source, target, weight = edges_of(weights.sorted_indices())
    # Ties are shuffled, or on an unweighted graph the first nodes would get every line.
    heaviest = np.lexsort((np.random.default_rng(0).random(len(weight)), -weight))[:MAX_EDGES]
    ends, weight = places[np.column_stack([source, target])[heaviest]], weight[heaviest]
    widths = np.array(LINK_WIDTHS)[np.digitize((weight - weight[-1:]) / weight[:1], [0.15, 0.5])]
    return [strokes(ends[widths == width], palette.FAINT_LINE, width) for width in np.unique(widths)]


def _hover(group: int, members: int, example: str, commonest: str) -> str:
    others = f" and {members - 1:,} more" if members > 1 else ""
    mostly = f"<br>Mostly {escape.plotly(commonest)}" if commonest else ""
    return f"Group {group}<br>{escape.plotly(example)}{others}{mostly}"
