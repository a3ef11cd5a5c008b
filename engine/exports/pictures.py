"""Figures fit to publish, drawn with Matplotlib so that they need no browser."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.core.display import printable
from engine.core.shortening import shortened
from engine.drawing import palette, plots
from engine.drawing.projection import UmapSettings
from engine.drawing.settings import PaperSettings, PictureSettings
from engine.results.result import Result


def network(result: Result, *, kind: str) -> bytes:
    return _file(result, "network", None, kind)


def embedding(result: Result, umap: UmapSettings | None, *, kind: str) -> bytes:
    return _file(result, "embedding", umap, kind)


def attention(result: Result, *, kind: str) -> bytes:
    return _file(result, "attention", None, kind)


def _file(result: Result, picture: str, umap: UmapSettings | None, kind: str) -> bytes:
    return plots.picture_file(plots.of_result(result, picture, PictureSettings(), umap), PaperSettings(), None, kind)


def drawn(draw: Callable[[Any], None], title: str, note: str, kind: str, inches: tuple[float, float]) -> bytes:
    """The file of what `draw` puts on a pair of axes."""
    from engine.drawing.paper import Paper

    figure = Paper(inches)
    with figure.style():
        draw(axes := figure.subplots())
        axes.set_title(printable(title), loc="left", fontweight="bold")
        axes.text(0, -0.01, note, transform=axes.transAxes, va="top", color="#5c6b73", fontsize=8)
    return figure.as_bytes(kind, bbox_inches="tight")


def legend(axes: Any, colouring: palette.Colouring, groups: np.ndarray) -> None:
    sizes = np.bincount(colouring.groups)
    names = [f"{printable(shortened(colouring.names[group]))} ({sizes[group]:,})" for group in groups]
    handles = [axes.scatter([], [], 40, colouring.colours[group], linewidths=0) for group in groups]
    axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, ncols=1 + len(names) // 25)


def fill(axes: Any, polygons: Any, colour: Any, edgecolor: str = "none", alpha: float = 1) -> None:
    from matplotlib.collections import PolyCollection

    shapes = PolyCollection(polygons, facecolors=colour, edgecolors=edgecolor, alpha=alpha, linewidths=0.4)
    axes.add_collection(shapes, autolim=False)
