"""All that a picture of a graph shows. The pages' canvas and `figure` both draw a Scene, and decide nothing else."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.core.graph import Graph
from engine.core.shortening import shortened
from engine.drawing import edges, layout
from engine.drawing.palette import FAINT, Colouring
from engine.drawing.places import Places
from engine.drawing.settings import PictureSettings

MAX_TITLES = 40
PLAIN_TITLE = "#46555e"
MAX_ALL_NAMED = 60
MAX_ENLARGED, MIN_RINGED_RADIUS = 100, 0.014  # so that a few ringed nodes are found in a crowd
USUAL_SCALE = 300  # pixels a unit, in a picture of the usual size
# Lengths are in pixels.
STYLE: dict[str, Any] = {
    "margin": 22,
    "label_size": 12,
    "label_width": 60,  # a wider label counts as more than one
    "title_size": 13.5,
    "least_radius": 0.6,
    "veil": 0.8,  # how far the nodes that are not selected fade
    "most_lit": 30,  # a larger selection does not light its neighbours
    "most_lit_edges": 2_000,
    "most_tried": 3_000,  # labels
    "most_avoided": 200,  # the foremost nodes, of which a label covers as little as it can
    "lit_labels": 150,  # a megapixel, among the neighbours of the selected nodes
    "ink": 12,  # n edges have the opacity ink / √n, up to a half
    "lit_ink": 1.6,  # times that, for the edges of the selected nodes
    "neighbours_ink": 0.35,  # and for those among their neighbours, where no others are shown
}


@dataclass(frozen=True)
class Title:
    """A cluster's name on the plot."""

    text: str
    colour: str
    ink: str
    xy: list[float]
    group: int


def no_nodes() -> np.ndarray:
    return np.empty(0, dtype=int)


@dataclass(frozen=True, eq=False)
class Scene:
    graph: Graph
    places: Places
    colouring: Colouring
    settings: PictureSettings = field(default_factory=PictureSettings)
    clusters: Colouring | None = None  # named on the plot; its last group is the nodes in none
    edge_style: edges.EdgeStyle = edges.PLAIN
    passes: np.ndarray | None = None  # true for the nodes that a filter lets through
    selected: np.ndarray = field(default_factory=no_nodes)
    ringed: np.ndarray = field(default_factory=no_nodes)
    ring_means: str = ""

    def with_selection(self, selected: np.ndarray) -> "Scene":
        """A few selected nodes are shown in spite of a filter. Of many, those that it hides do not count."""
        if self.passes is None:
            return replace(self, selected=selected)
        if len(selected) > STYLE["most_lit"]:
            return replace(self, selected=selected[self.passes[selected]])
        return replace(self, selected=selected, passes=self.passes | self.mask_of(selected))

    def neighbourhood(self) -> "Scene":
        """Only the selected nodes and their neighbours."""
        return replace(self, passes=self.is_shown & self.lit()[0])

    def lit(self) -> tuple[np.ndarray, np.ndarray]:
        """True for the selected nodes and their neighbours, and for the `lines` of the selected nodes."""
        is_lit, lines = self.mask_of(self.selected), self.lines
        is_lit_line = is_lit[lines.source] | is_lit[lines.target]
        is_lit[lines.source[is_lit_line]] = is_lit[lines.target[is_lit_line]] = True
        return is_lit, is_lit_line

    def mask_of(self, nodes: np.ndarray) -> np.ndarray:
        return np.isin(np.arange(self.graph.n_nodes), nodes)

    @cached_property
    def is_shown(self) -> np.ndarray:
        return np.isfinite(self.places.xy[:, 0]) & (True if self.passes is None else self.passes)

    @property
    def radii(self) -> np.ndarray:
        radii = self.places.radii * np.float32(self.settings.node_size * self.edge_style.node_size)
        if len(self.ringed) <= MAX_ENLARGED:
            radii[self.ringed] = radii[self.ringed].clip(min=MIN_RINGED_RADIUS)
        return radii

    @property
    def extent(self) -> np.ndarray:
        """Half the width and height that the whole picture takes. One that turns takes a ball."""
        xy = self.places.xy
        if xy.shape[1] == 3:
            return np.full(2, np.nanmax(np.linalg.norm(xy, axis=1)) or 1)
        return np.maximum(np.nanmax(np.abs(xy) + self.places.radii[:, None], axis=0), 0.4)

    @cached_property
    def order(self) -> np.ndarray:
        """The shown nodes, foremost first: those are drawn on top, and named first."""
        is_faint = np.array([colour == FAINT for colour in self.colouring.colours])[self.colouring.groups]
        standing = self.places.radii * (1 + 1e-3 * np.random.default_rng(0).random(len(is_faint))) - is_faint
        standing[self.ringed] += 2
        nodes = np.flatnonzero(self.is_shown)
        return nodes[np.argsort(-standing[nodes])].astype(np.int32)

    @property
    def labels_a_megapixel(self) -> int:
        """A small graph gets all that fit. Bare numbers say little, so a crowd of them gets few."""
        if self.settings.labels in ("clusters", "none"):
            return 0
        if self.settings.labels == "many" or len(self.order) <= MAX_ALL_NAMED:
            return 1_500
        are_numbers = all(str(name).isdigit() for name in self.graph.display_names[self.order[:20]])
        return 30 if are_numbers else round(110 * self.edge_style.node_size**2)

    @cached_property
    def lines(self) -> edges.Lines:
        return edges.lines(self.graph.adjacency)

    @property
    def line_kinds(self) -> np.ndarray | None:
        of_edges = self.edge_style.of_edges
        return None if of_edges is None else of_edges[self.lines.edges]

    @property
    def legend(self) -> list[tuple[int, str, int]]:
        """Each group that is shown, with its name and size."""
        if not self.colouring.title:
            return []
        sizes = np.bincount(self.colouring.groups[self.is_shown])
        return [(group, shortened(self.colouring.names[group]), int(size)) for group, size in enumerate(sizes) if size]

    @property
    def is_coloured_by_cluster(self) -> bool:
        return self.clusters is not None and self.colouring.names[:1] == self.clusters.names[:1]

    @cached_property
    def titles(self) -> list[Title]:
        if self.clusters is None or self.settings.labels == "none":
            return []
        titles: list[Title] = []
        groups = np.where(self.is_shown, self.clusters.groups, -1)
        for group, (name, colour) in enumerate(zip(self.clusters.names[:-1], self.clusters.colours, strict=False)):
            if len(titles) < MAX_TITLES and len(members := np.flatnonzero(groups == group)):
                text, some = shortened(name), self.places.xy[members[:: 1 + len(members) // 200]]
                xy = _middle(some) if some.shape[1] == 3 else self._clear_spot(some, text, titles)
                ground = colour if self.is_coloured_by_cluster else PLAIN_TITLE
                titles.append(Title(text, ground, _ink_on(ground), xy.tolist(), group))
        return titles

    def _clear_spot(self, members: np.ndarray, text: str, earlier: list[Title]) -> np.ndarray:
        """Near the members' middle, where the text hides no earlier title, few of them, and few foremost nodes."""
        middle, spots = _middle(members), layout.sunflower(np.arange(120), 120) * 0.3
        spots = middle + np.column_stack([spots.real, spots.imag])
        foremost, half = self.order[:200], _half_size(text)
        xy, radii = self.places.xy[foremost], self.places.radii[foremost]
        hides = (np.abs(spots[:, None] - xy) < half + radii[:, None]).all(2)
        cost = hides @ radii**2 / 0.01 + np.linalg.norm(spots - middle, axis=1)
        cost += 0.6 * (np.abs(spots[:, None] - members) < half).all(2).mean(1)
        for title in earlier:
            cost += 10 * (np.abs(spots - title.xy) < half + _half_size(title.text)).all(1)
        return spots[cost.argmin()]


def _half_size(text: str) -> np.ndarray:
    return np.array([0.28 * len(text) + 0.6, 0.95]) * STYLE["title_size"] / USUAL_SCALE


def _middle(some: np.ndarray) -> np.ndarray:
    """Of the largest crowd, which a mean would miss where a cluster lies in two."""
    distances = np.linalg.norm(some[:, None] - some, axis=2)
    around = distances[np.sqrt(distances).sum(1).argmin()]
    return some[around <= np.quantile(around, 0.6)].mean(0)


def _ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#10202a" if 0.3 * red + 0.59 * green + 0.11 * blue > 140 else "#ffffff"
