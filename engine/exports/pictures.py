"""Figures fit to publish, drawn with Matplotlib so that they need no browser."""

import io
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from engine.drawing import layout, palette, projection
from engine.exports.markup import printable
from engine.results.result import Result

MAX_NAME_LENGTH = 40
# Names are never read as mathematics, and stay text in an SVG.
_STYLE = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "shoal", "font.size": 9}


def network(result: Result, *, kind: str) -> bytes:
    drawing = layout.drawing(result.graph.adjacency)
    return _draw(result, drawing.nodes, drawing.xy, np.stack([drawing.source, drawing.target], 1), drawing.note, kind)


def embedding(result: Result, umap: projection.UmapSettings | None, *, kind: str) -> bytes:
    assert result.embedding is not None
    nodes = projection.shown_nodes(result)
    points = result.embedding[nodes]
    use_umap = umap and len(nodes) >= projection.MIN_UMAP_POINTS
    xy = projection.umap(points, umap) if umap and use_umap else projection.pca(points)
    note = f"{'UMAP' if use_umap else 'PCA'} of the embedding. {projection.sample_note(result, nodes)}"
    return _draw(result, nodes, xy, np.empty((0, 2), dtype=int), note, kind)


def _draw(result: Result, nodes: np.ndarray, xy: np.ndarray, edges: np.ndarray, note: str, kind: str) -> bytes:
    colouring = palette.by_cluster(result)
    sizes, groups = layout.marker_sizes(result.graph, nodes), colouring.groups[nodes]

    def draw(axes: Any) -> None:
        width = 0.5 if len(edges) < 1000 else 0.2
        broken_line = np.concatenate([xy[edges][:, :, :2], np.full((len(edges), 1, 2), np.nan)], 1).reshape(-1, 2)
        axes.plot(*broken_line.T, color="#808c94", alpha=0.35, linewidth=width, zorder=1)
        for group in np.unique(groups):
            inside = groups == group
            shade = colouring.colours[group]
            axes.scatter(xy[inside, 0], xy[inside, 1], (0.7 * sizes[inside]) ** 2, shade, linewidths=0, zorder=2)
        legend(axes, colouring, np.unique(groups))
        axes.set_aspect("equal", "datalim")
        axes.set_axis_off()

    return drawn(draw, result.graph.title, note, kind, (6.5, 5.5))


def drawn(draw: Callable[[Any], None], title: str, note: str, kind: str, inches: tuple[float, float]) -> bytes:
    """The file of what `draw` puts on a pair of axes."""
    import matplotlib
    from matplotlib.figure import Figure

    figure, buffer = Figure(inches), io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(axes := figure.subplots())
        axes.set_title(printable(title), loc="left", fontweight="bold")
        axes.text(0, -0.01, note, transform=axes.transAxes, va="top", color="#5c6b73", fontsize=8)
        figure.savefig(buffer, format=kind, dpi=200, bbox_inches="tight")
    return buffer.getvalue()


def legend(axes: Any, colouring: palette.Colouring, groups: np.ndarray) -> None:
    sizes = np.bincount(colouring.groups)
    names = [f"{printable(colouring.names[group])[:MAX_NAME_LENGTH]} ({sizes[group]:,})" for group in groups]
    handles = [axes.scatter([], [], 40, colouring.colours[group], linewidths=0) for group in groups]
    axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, ncols=1 + len(names) // 25)


def fill(axes: Any, polygons: Any, colour: Any, edgecolor: str = "none", alpha: float = 1) -> None:
    from matplotlib.collections import PolyCollection

    shapes = PolyCollection(polygons, facecolors=colour, edgecolors=edgecolor, alpha=alpha, linewidths=0.4)
    axes.add_collection(shapes, autolim=False)
