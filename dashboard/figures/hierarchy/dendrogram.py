"""The tree with its cut, over strips that colour the leaves."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from dashboard import escape
from dashboard.figures import style
from dashboard.figures.quick import FIXED, strokes
from engine.drawing import palette
from engine.drawing.palette import Colouring
from engine.hierarchy.outline import Outline, outline
from engine.hierarchy.tree import Hierarchy

STRIP_CELLS = 800  # about one a pixel
STRIP_HEIGHT = 0.08
PICKABLE_GROUPS = 60
NAMED_LEAVES = 40
GROUP_COLOURS = palette.COLOURS[17:27]  # apart from those of the first clusters and labels


def group_colouring(tree: Hierarchy, size: int) -> Colouring:
    """Colours that tell groups apart, and stay with a group's larger part when the slider splits it."""
    layout = outline(tree.merges)
    shades = np.zeros(tree.graph.n_nodes, dtype=int)
    shades[tree.nodes[layout.leaves]] = layout.ages(size) % len(GROUP_COLOURS)
    return Colouring("Group", shades, [""] * len(GROUP_COLOURS), GROUP_COLOURS)


def dendrogram(tree: Hierarchy, size: int, colourings: Sequence[Colouring], selection: np.ndarray) -> go.Figure:
    """One strip for each colouring, and one for the selection. A marker's `customdata` is its group."""
    layout, done = outline(tree.merges), tree.n_nodes - size
    nodes, by_group = tree.nodes[layout.leaves], group_colouring(tree, size)
    if len(selection):
        chosen = np.isin(np.arange(tree.graph.n_nodes), selection).astype(int)
        colourings = [*colourings, Colouring("Selected", chosen, ["no", "yes"], [palette.FAINT_LINE, palette.WARNING])]
    levels, axis = _levels(tree, layout)
    room = 0.06 * np.ptp(levels) or 0.1
    cut = (levels[done] + levels[min(done + 1, tree.n_nodes - 1)]) / 2 if size > 1 else levels[-1] + room / 2
    shapes, merges, places = _shapes(layout, levels)
    shades = np.where(merges < done, by_group.groups[nodes[places]], -1)
    branches = [
        _branches(shapes[shades == shade], palette.NEUTRAL if shade < 0 else by_group.colours[shade])
        for shade in np.unique(shades)
    ]
    strips = [_strip(colouring, nodes, row) for row, colouring in enumerate(colourings)]
    handles = _handles(tree.leaf_groups(size)[layout.leaves], by_group.node_colours[nodes], cut)
    line = {"color": palette.WARNING, "dash": "dash", "width": 1.5}
    foot = STRIP_HEIGHT * len(strips)
    return style.figure(
        [*strips, handles],
        height=200,
        showlegend=False,
        dragmode=False,
        margin={"t": 24, "l": 64, "b": 8 if tree.n_nodes > NAMED_LEAVES else 44},
        shapes=[{"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": cut, "y1": cut, "line": line}, *branches],
        xaxis={
            "range": [-0.5, tree.n_nodes - 0.5],
            "showgrid": False,
            "zeroline": False,
            **_leaf_ticks(tree, nodes),
            **FIXED,
        },
        yaxis={
            "domain": [foot + 0.01, 1],
            "range": [levels[0], levels[-1] + room],
            "showgrid": False,
            "zeroline": False,
            **axis,
            **FIXED,
        },
        yaxis2={
            "domain": [0, foot or 0.01],
            "range": [len(strips) - 0.5, -0.5],
            **FIXED,
            "tickvals": list(range(len(strips))),
            "ticktext": [colouring.title for colouring in colourings],
            "showgrid": False,
            "zeroline": False,
        },
    )


def _levels(tree: Hierarchy, layout: Outline) -> tuple[np.ndarray, dict]:
    """The height after 0, 1, ... merges: HCCG's distance, unless most are tied at the top; else the groups left."""
    lowest, median, highest = np.quantile(tree.merges[layout.merges, 2], [0, 0.5, 1])
    if tree.settings.method == "hccg" and highest - median >= 0.05 * (highest - lowest):
        # Under collapsed branches there is nothing to see, so the axis starts a little below the lowest drawn merge.
        floor = max(lowest - 0.3 * (highest - lowest) - 0.02, 0) if len(layout.merges) < len(tree.merges) else 0
        return np.maximum(np.r_[0, tree.merges[:, 2]], floor), {"title": {"text": "Jaccard distance"}}
    marks = np.outer(10 ** np.arange(len(str(tree.n_nodes))), [1, 3]).ravel()
    ticks = {"tickvals": np.log(tree.n_nodes / marks), "ticktext": [f"{mark:,}" for mark in marks]}
    return np.log(tree.n_nodes / np.arange(tree.n_nodes, 0, -1)), {"title": {"text": "Groups left"}, **ticks}


def _shapes(layout: Outline, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A bracket for each drawn merge and a triangle for each bundle; then each one's merge, and a place beneath it.

    A shape is seven (x, y) points. A bracket retraces itself, so that only triangles get filled.
    """
    (left, right), (left_foot, right_foot) = layout.child_places.T, levels[layout.child_merges.T + 1]
    top = levels[layout.merges + 1]
    brackets = np.array([(left, left_foot), (left, top), (right, top), (right, right_foot)])[[0, 1, 2, 3, 2, 1, 0]]
    first, last, apex = layout.bundle_bounds[:-1], layout.bundle_bounds[1:] - 1, levels[layout.bundle_merges + 1]
    base = np.full(len(apex), levels[0])
    triangles = np.array([(first, base), ((first + last) / 2, apex), (last, base)])[[0, 1, 2, 0, 0, 0, 0]]
    shapes = np.concatenate([brackets, triangles], axis=2).transpose(2, 0, 1)
    return shapes, np.r_[layout.merges, layout.bundle_merges], np.r_[left, first].astype(int)


def _branches(shapes: np.ndarray, colour: str) -> dict:
    return strokes(shapes, colour, 1.2, fillcolor=f"rgba{(*hex_to_rgb(colour), 0.45)}")


def _strip(colouring: Colouring, nodes: np.ndarray, row: int) -> go.Heatmap:
    """A cell shows its middle leaf, but any selected leaf, so that a small selection is never lost."""
    bounds = np.linspace(0, len(nodes), min(len(nodes), STRIP_CELLS) + 1).astype(int)
    leaves = colouring.groups[nodes]
    selected = colouring.title == "Selected"
    cells = np.maximum.reduceat(leaves, bounds[:-1]) if selected else leaves[(bounds[:-1] + bounds[1:]) // 2]
    names, count = [escape.plotly(name) for name in colouring.names], len(colouring.colours)
    return go.Heatmap(
        x=bounds - 0.5,
        y=[row - 0.42, row + 0.42],
        z=cells[None],
        text=[[names[cell] for cell in cells]],
        zmin=-0.5,
        zmax=count - 0.5,
        colorscale=[((place + end) / count, shade) for place, shade in enumerate(colouring.colours) for end in (0, 1)],
        showscale=False,
        hovertemplate=f"{colouring.title}: %{{text}}<extra></extra>",
        yaxis="y2",
    )


def _handles(groups: np.ndarray, colours: np.ndarray, cut: float) -> go.Scatter:
    """A marker on the cut for each of the largest groups. Both arguments are by place."""
    _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    shown = np.argsort(-sizes, kind="stable")[:PICKABLE_GROUPS]
    shown = shown[sizes[shown] >= min(len(groups) / PICKABLE_GROUPS, sizes.max())]
    return go.Scatter(
        x=firsts[shown] + (sizes[shown] - 1) / 2,
        y=np.full(len(shown), cut),
        mode="markers",
        marker={"color": colours[firsts[shown]].tolist(), "size": 9},
        customdata=shown.tolist(),
        text=[f"Group {group}: {sizes[group]:,} nodes" for group in shown],
        hoverinfo="text",
    )


def _leaf_ticks(tree: Hierarchy, nodes: np.ndarray) -> dict:
    if len(nodes) > NAMED_LEAVES:
        return {"showticklabels": False}
    names = [escape.plotly(name[:9]) for name in tree.graph.display_names[nodes]]
    return {"tickvals": np.arange(len(nodes)), "ticktext": names, "tickfont": {"size": 9}, "anchor": "y2"}
