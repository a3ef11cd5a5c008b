"""Figures fit to publish, drawn with Matplotlib so that they need no browser."""

import io
import warnings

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
    import matplotlib
    from matplotlib.figure import Figure

    colouring, buffer = palette.by_cluster(result), io.BytesIO()
    sizes, groups = layout.marker_sizes(result.graph, nodes), colouring.groups[nodes]
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        axes = Figure((6.5, 5.5)).subplots()
        width = 0.5 if len(edges) < 1000 else 0.2
        broken_line = np.concatenate([xy[edges][:, :, :2], np.full((len(edges), 1, 2), np.nan)], 1).reshape(-1, 2)
        axes.plot(*broken_line.T, color="#808c94", alpha=0.35, linewidth=width, zorder=1)
        handles, names = [], []
        for group in np.unique(groups):
            inside = groups == group
            handles.append(
                axes.scatter(
                    xy[inside, 0],
                    xy[inside, 1],
                    (0.7 * sizes[inside]) ** 2,
                    colouring.colours[group],
                    linewidths=0,
                    zorder=2,
                )
            )
            names.append(
                f"{printable(colouring.names[group])[:MAX_NAME_LENGTH]} ({np.sum(colouring.groups == group):,})"
            )
        legend = axes.legend(
            handles, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, ncols=1 + len(names) // 25
        )
        for handle in legend.legend_handles:
            handle.set_sizes([40])  # type: ignore[union-attr]
        axes.set_title(printable(result.graph.title), loc="left", fontweight="bold")
        axes.text(0, 0, note, transform=axes.transAxes, va="top", color="#5c6b73", fontsize=8)
        axes.set_aspect("equal", "datalim")
        axes.set_axis_off()
        axes.figure.savefig(buffer, format=kind, dpi=200, bbox_inches="tight")  # type: ignore[union-attr]
    return buffer.getvalue()
