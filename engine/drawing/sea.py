"""What a map of vessels shows, ready for Plotly or Matplotlib to draw."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.core.graph import Graph
from engine.core.shortening import shortened
from engine.drawing.palette import Colouring
from engine.geography import gathering, places, tracks
from engine.geography.view import View

SEA, LAND, SHORE, INK, FAINT_INK = "#d2e6f1", "#f6f2e8", "#a3a696", "#16262e", "#6b7268"
MAX_TRACK_POINTS = 40_000
MAX_VESSELS = 4_000
MAX_SPOTS = 60
MAX_NAME_LENGTH = 28
NO_NODES = np.empty(0, dtype=int)


@dataclass(frozen=True)
class Scene:
    view: View
    tracks: pd.DataFrame  # node, leg, x, y
    vessels: pd.DataFrame  # node, x, y: where each usually is
    spots: pd.DataFrame  # the hot spots, with x, y, size in pixels, and a label or "", and the side that it goes on
    places: pd.DataFrame  # name, x, y
    note: str


@dataclass(frozen=True, eq=False)
class Waters:
    """A vessel graph's fixes, with what every view of them needs worked out once."""

    graph: Graph
    fixes: pd.DataFrame

    @cached_property
    def legs(self) -> pd.DataFrame:
        return tracks.legs(self.fixes)

    @cached_property
    def positions(self) -> pd.DataFrame:
        return gathering.usual_positions(self.fixes, self.graph.n_nodes).dropna()

    def hot_spots(self, clusters: np.ndarray) -> pd.DataFrame:
        assert self.graph.encounter_km
        return gathering.hot_spots(self.fixes, clusters, self.graph.encounter_km)

    def view(self, focus: np.ndarray = NO_NODES, aspect: float = 1.8) -> View:
        """Fitted to the fixes of these nodes, or of all."""
        own = self.fixes[np.isin(self.fixes["node"], focus)] if len(focus) else self.fixes
        own = own if len(own) else self.fixes
        own = own.iloc[np.random.default_rng(0).integers(len(own), size=50_000)] if len(own) > 50_000 else own
        return View.fitted(own["lon"].to_numpy(), own["lat"].to_numpy(), aspect)

    def scene(self, view: View, colouring: Colouring, spots: pd.DataFrame, focus: np.ndarray = NO_NODES) -> Scene:
        """`spots` are the `hot_spots` of the colouring's groups."""
        lines, is_sample = tracks.drawn(self.legs, view, MAX_TRACK_POINTS, focus)
        vessels = self.vessels(view, MAX_VESSELS, focus)
        spots = labelled(spots, view, colouring, np.unique(colouring.groups[focus]))
        named = spots[spots["label"] != ""]
        taken = [
            (spot.x + spot.side * shift * view.width, spot.y) for spot in named.itertuples() for shift in (0, 0.05)
        ]
        note = f"Tracks are drawn for {lines['node'].nunique():,} vessels, chosen at random." if is_sample else ""
        return Scene(view, lines, vessels, spots, places.labels_in(view, taken), note)

    def vessels(self, view: View, most: int, focus: np.ndarray = NO_NODES) -> pd.DataFrame:
        x, y = view.project(self.positions)
        table = pd.DataFrame({"node": self.positions.index, "x": x, "y": y})
        rank = np.random.default_rng(0).random(self.graph.n_nodes)[table["node"]]
        rank -= view.holds(x, y) + 2 * table["node"].isin(focus).to_numpy()
        return table.iloc[np.sort(np.argsort(rank)[:most])]


def labelled(
    spots: pd.DataFrame, view: View, colouring: Colouring, first: np.ndarray = NO_NODES, pixels: int = 950
) -> pd.DataFrame:
    """The hot spots to draw in a view that is `pixels` wide, with a label wherever there is room for one.

    Those of the clusters `first` come first. Any other's lesser spots are left out where they would hide a spot.
    """
    x, y = view.project(spots)
    weight = spots["share"] * np.bincount(colouring.groups)[spots["cluster"].to_numpy(int)]
    spots = spots.assign(x=x, y=y, weight=weight, is_other=~spots["cluster"].isin(first))[view.holds(x, y)]
    spots = spots.sort_values(["is_other", "rank", "weight"], ascending=[True, True, False])[:MAX_SPOTS]
    largest = np.clip(75 / np.sqrt(spots["cluster"].nunique() + 1), 16, 34)
    spots["size"] = largest * (0.4 + 0.6 * np.sqrt(spots["weight"] / spots["weight"].max()))
    pixel = view.width / pixels
    centres, radii = spots[["x", "y"]].to_numpy() / pixel, spots["size"].to_numpy() / 2
    overlaps = np.tril(np.linalg.norm(centres[:, None] - centres, axis=2) < radii[:, None] + radii, -1).any(1)
    spots = spots[~(overlaps & (spots["rank"] > 0) & spots["is_other"])]
    return spots.assign(**_labels(spots, view, colouring, pixel))


def _labels(spots: pd.DataFrame, view: View, colouring: Colouring, pixel: float) -> dict[str, Any]:
    """Each spot's label, and its side: the one where it covers no other label, and fewer spots."""
    boxes: list[tuple[float, float, float]] = []
    labels, sides, named = [], [], set()
    for spot in spots.itertuples():
        text = spot.place if spot.cluster in named or not colouring.title else colouring.names[spot.cluster]
        text = shortened(text, MAX_NAME_LENGTH)
        is_wanted = text not in labels and (spot.cluster not in named or not spot.is_other)
        length, options = (spot.size / 2 + 7.5 * len(text) + 8) * pixel, []
        for side in (1, -1) if is_wanted else ():
            low, high = sorted((spot.x, spot.x + side * length))
            is_clear = all(high < left or low > right or abs(spot.y - y) > 20 * pixel for left, right, y in boxes)
            covered = spots["x"].between(low, high, "neither") & ((spots["y"] - spot.y).abs() < 14 * pixel)
            if is_clear and view.holds(spot.x + side * length, spot.y):
                options.append((covered.sum(), -side, (low, high, spot.y)))
        if options:
            boxes.append(min(options)[2])
            named.add(spot.cluster)
        labels.append(text if options else "")
        sides.append(-min(options)[1] if options else 1)
    return {"label": pd.array(labels, "str"), "side": sides}
