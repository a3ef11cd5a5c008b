"""A Scene on paper, with Matplotlib. It follows the pages' canvas, in assets/picture/, pixel for pixel."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from engine.core.display import printable
from engine.core.shortening import shortened
from engine.drawing import palette
from engine.drawing.palette import INK
from engine.drawing.paper import Paper
from engine.drawing.scene import STYLE, Scene
from engine.drawing.settings import PaperSettings
from engine.drawing.viewpoint import Viewpoint

POINTS = 0.75  # in a pixel
TYPE_SIZE = 0.88 * POINTS  # DejaVu is that much larger than the pages' type
MAX_VECTOR_NODES = 20_000  # more are a bitmap in an SVG, which few programs would otherwise open
MAX_LEGEND_SHARE = 0.25  # of the height


def draw(scene: Scene, paper: PaperSettings, viewpoint: Viewpoint) -> Paper:
    figure = Paper((paper.width / 2.54, paper.height / 2.54), layout=ConstrainedLayoutEngine(h_pad=0.08, w_pad=0.06))
    scene = scene.neighbourhood() if viewpoint.only_neighbourhood else scene
    with figure.style():
        axes = figure.subplots()
        axes.set_axis_off()
        title = scene.graph.title if paper.title is None else paper.title
        figure.suptitle(printable(title), x=0.01, ha="left", fontweight="bold", fontsize=11, color=INK, wrap=True)
        note = axes.text(0, 0, " ", transform=axes.transAxes, va="top", fontsize=6.5, color="#5c6b73", wrap=True)
        _legend(figure, scene, viewpoint)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        sheet = _Sheet(axes, scene, viewpoint)
        note.set_text(f"{scene.places.note} {sheet.paint()}".strip())
    return figure


def _legend(figure: Paper, scene: Scene, viewpoint: Viewpoint) -> None:
    def dot(text: str, **look: Any) -> Line2D:
        return Line2D([], [], linestyle="", marker="o", markersize=6, label=printable(text), **look)

    keys = [dot(scene.ring_means, color=INK, fillstyle="none")] if scene.ring_means and len(scene.ringed) else []
    counts = scene.edge_style.counts(scene.graph)
    for number, (kind, count) in enumerate(zip(scene.edge_style.kinds, counts, strict=True)):
        if kind.name and count and number not in viewpoint.hidden_kinds:
            line: Any = "--" if kind.is_dashed else "-"
            keys.append(Line2D([], [], color=kind.colour or INK, linestyle=line, label=f"{kind.name} ({count:,})"))
    keys += [dot(f"{name} ({size:,})", color=scene.colouring.colours[group]) for group, name, size in scene.legend]
    if not keys:
        return
    width, height = figure.get_size_inches() * 72
    columns = max(int(width / (max(_text_width(str(key.get_label()), 7.5) for key in keys) + 32)), 1)
    if len(keys) > (room := columns * int(MAX_LEGEND_SHARE * height / 12)):
        keys[room - 1 :] = [dot(f"and {len(keys) - room + 1:,} more", color="none")]
    heading = "" if scene.colouring.title == "Cluster" else printable(scene.colouring.title)
    spacing = {"columnspacing": 1.2, "handlelength": 1.4, "handletextpad": 0.4, "alignment": "left"}
    texts = [str(key.get_label()) for key in keys]
    figure.legend(
        keys, texts, loc="outside lower left", ncols=columns, frameon=False, fontsize=7.5, title=heading, **spacing
    )


def _text_width(text: str, size: float, weight: str = "normal") -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=size, weight=weight), False)[0]


@dataclass
class _Sheet:
    """Axes whose unit is a pixel."""

    axes: Axes
    scene: Scene
    viewpoint: Viewpoint
    taken: list[np.ndarray] = field(default_factory=list)  # boxes that hold text: centre and half size

    def __post_init__(self) -> None:
        self.size: np.ndarray = np.array(self.axes.get_window_extent().size) * 96 / self.axes.figure.dpi
        self.axes.set(xlim=(0, self.size[0]), ylim=(0, self.size[1]))
        fit = ((self.size / 2 - STYLE["margin"]) / self.scene.extent).min()
        self.scale = fit * self.viewpoint.zoom
        self.xy = self._on_sheet(self.viewpoint.with_moves(self.scene.places.xy))
        self.radii = np.maximum(self.scene.radii * fit * np.sqrt(self.viewpoint.zoom), STYLE["least_radius"])
        colours = self.scene.colouring.colours
        self.colours = to_rgba_array(colours)[self.scene.colouring.groups]
        self.in_view = (np.abs(self.xy - self.size / 2) < self.size / 2 + self.radii[:, None]).all(1)

    def paint(self) -> str:
        """Returns a note on the edges that were left out."""
        scene, lines = self.scene, self.scene.lines
        is_selected, is_shown = scene.mask_of(scene.selected), scene.is_shown
        lights = len(scene.selected) <= STYLE["most_lit"] or self.viewpoint.only_neighbourhood
        is_lit, is_lit_edge = scene.lit() if lights else (is_selected, False)
        nodes = scene.order[(is_shown & self.in_view)[scene.order]]
        is_drawable = is_shown[lines.source] & is_shown[lines.target]
        is_drawable &= self.in_view[lines.source] | self.in_view[lines.target]
        note = self._edges(is_drawable, is_lit=False)
        self._nodes(nodes)
        if len(scene.selected):
            if not self.viewpoint.only_neighbourhood:
                self.axes.add_patch(
                    Rectangle((0, 0), self.size[0], self.size[1], color="white", alpha=STYLE["veil"], zorder=1)
                )
            nodes = nodes[is_lit[nodes]]
            nodes = nodes[np.argsort(~is_selected[nodes], kind="stable")]
            self._edges(is_drawable & is_lit_edge, is_lit=True)
            self._nodes(nodes)
        self._rings(nodes[np.isin(nodes, scene.ringed) | (is_selected[nodes] & lights)])
        if not len(scene.selected) or not lights:
            self._titles()
        self._labels(nodes, is_lit=bool(len(scene.selected)) and lights)
        return note

    def _on_sheet(self, xy: np.ndarray) -> np.ndarray:
        return self.viewpoint.flattened(xy) * self.scale + self.size / 2

    def _edges(self, is_wanted: np.ndarray, is_lit: bool) -> str:
        scene, lines, kinds = self.scene, self.scene.lines, self.scene.line_kinds
        chosen, available = {}, 0
        for number, kind in enumerate(scene.edge_style.kinds):
            most = STYLE["most_lit_edges"] if is_lit else kind.most * bool(scene.settings.edge_width)
            if most and number not in self.viewpoint.hidden_kinds:
                found = np.flatnonzero(is_wanted if kinds is None else is_wanted & (kinds == number))
                chosen[kind], available = found[:most], available + len(found)
        drawn = sum(map(len, chosen.values()))
        stress = STYLE["lit_ink"] if is_lit else STYLE["neighbours_ink"] if self.viewpoint.only_neighbourhood else 1
        opacity = min(STYLE["ink"] / np.sqrt(drawn or 1), 0.5) * stress
        for kind, found in chosen.items():
            one, other = lines.source[found], lines.target[found]
            is_inside = scene.colouring.groups[one] == scene.colouring.groups[other]
            colours = np.where(is_inside[:, None], self.colours[one], to_rgba_array(palette.NEUTRAL))
            strokes = LineCollection(
                list(np.stack([self.xy[one], self.xy[other]], 1)),
                colors=kind.colour or colours,
                linewidths=lines.widths[found] / 10 * kind.width * (scene.settings.edge_width or 1) * POINTS,
                linestyles=(0, (3, 3)) if kind.is_dashed else "solid",
                alpha=min(opacity * kind.opacity, 0.9),
                zorder=1,
            )
            self.axes.add_collection(strokes, autolim=False)
        return f"The strongest {drawn:,} of {available:,} edges." if drawn < available else ""

    def _nodes(self, nodes: np.ndarray) -> None:
        nodes = nodes[::-1]
        rims = np.where(self.radii[nodes] > 3, 0.5, 0)
        looks: dict[str, Any] = {
            "c": self.colours[nodes],
            "edgecolors": "white",
            "linewidths": rims if rims.any() else 0,
        }
        areas, is_bitmap = (2 * POINTS * self.radii[nodes]) ** 2, len(nodes) > MAX_VECTOR_NODES
        self.axes.scatter(self.xy[nodes, 0], self.xy[nodes, 1], areas, zorder=1, rasterized=is_bitmap, **looks)

    def _rings(self, nodes: np.ndarray) -> None:
        areas = (2 * POINTS * (self.radii[nodes] + 2.5)) ** 2
        self.axes.scatter(
            self.xy[nodes, 0], self.xy[nodes, 1], areas, facecolors="none", edgecolors=INK, linewidths=1.1, zorder=1
        )

    def _titles(self) -> None:
        size = STYLE["title_size"] * TYPE_SIZE
        for title in self.scene.titles:
            text, centre = printable(title.text), self._on_sheet(np.array([title.xy]))[0]
            half = np.array([_text_width(text, size, "bold") / POINTS / 2 + 6, 0.5 * STYLE["title_size"] + 4])
            if ((centre >= 0) & (centre <= self.size)).all():
                centre = centre.clip(half + 1, self.size - half - 1)
                spots = centre + np.outer([0, 1, -1], [0, 2.1 * half[1]])
                if (spot := self._claim(spots, half)) is not None:
                    self._write(spot, text, size, title.ink, title.colour, 0.95, 0.35, fontweight="bold")

    def _labels(self, nodes: np.ndarray, is_lit: bool) -> None:
        density = max(self.scene.labels_a_megapixel, STYLE["lit_labels"] if is_lit else 0)
        left: float = round(density * self.size.prod() / 1e6 * min(np.sqrt(self.viewpoint.zoom), 4))
        size, large = STYLE["label_size"] * TYPE_SIZE, nodes[: STYLE["most_avoided"]]
        for node in nodes[: min(int(6 * left), STYLE["most_tried"])]:
            text, radius = printable(shortened(self.scene.graph.display_names[node])), self.radii[node]
            half = np.array([_text_width(text, size) / POINTS / 2 + 2, STYLE["label_size"] / 2 + 2])
            spots = self.xy[node] + np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]) * (half + radius + 1)
            covers = (np.abs(spots[:, None] - self.xy[large]) < half + 0.7 * self.radii[large, None]).all(2)
            if (
                spot := self._claim(spots[np.argsort(covers @ self.radii[large] ** 3, kind="stable")], half)
            ) is not None:
                self.taken.append(np.array([self.xy[node], [0.7 * radius] * 2]))
                self._write(spot, text, size, INK, "white", 0.7, 0.12)
                if (left := left - max(2 * half[0] / STYLE["label_width"], 1)) <= 0:
                    return

    def _claim(self, spots: np.ndarray, half: np.ndarray) -> np.ndarray | None:
        """The first of `spots` where a box is on the sheet and clear of the others."""
        centres, halves = np.reshape(self.taken, (-1, 2, 2)).transpose(1, 0, 2)
        for spot in spots:
            is_on_sheet = (np.abs(spot - self.size / 2) + half <= self.size / 2).all()
            if is_on_sheet and not (np.abs(centres - spot) < halves + half).all(1).any():
                self.taken.append(np.array([spot, half]))
                return spot
        return None

    def _write(
        self, spot: np.ndarray, text: str, size: float, ink: str, ground: str, alpha: float, pad: float, **more: Any
    ) -> None:
        box = {"boxstyle": f"round,pad={pad}", "facecolor": ground, "alpha": alpha, "linewidth": 0}
        self.axes.text(spot[0], spot[1], text, fontsize=size, color=ink, ha="center", va="center", bbox=box, **more)
