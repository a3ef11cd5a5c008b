"""One colour for each group of nodes, the same in every view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine.core.graph import Graph
from engine.core.scores import mistakes
from engine.drawing.clustering import Clustering

# Six of Okabe and Ito's colours, then each the farthest from those before it in Oklab for normal, protan and deutan
# vision. All are of middle lightness, to stand out from both the light and the dark theme.
COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#993366", "#99dd88", "#8877ee", "#775500",
    "#44dddd", "#5544bb", "#66bb77", "#ddcc00", "#665588", "#996688", "#cc3344", "#1199cc", "#5566dd", "#aa9944",
    "#aa44aa", "#6699ff", "#88ccff", "#ff8899", "#227744", "#ee7700", "#ee5577", "#aabb55", "#aa7755", "#ffaacc",
    "#bb99cc", "#bb77dd", "#339999", "#88ccbb", "#ffbb66", "#8877aa", "#cc99ff", "#aa5500", "#bb3366", "#8866cc",
)  # fmt: skip
INK = "#16262e"
NEUTRAL = "#a3adb3"
FAINT = "#c9d0d4"
ACCENT = "#1098ad"
WARNING = "#d55e00"
ALARM = "#e0245e"  # of edges, and unlike any of the first clusters' colours
# For classes of numbers, low to high. Viridis without its ends, which would be lost on one theme or the other.
RAMP = ("#4b3f92", "#39629c", "#2a8194", "#1f9e89", "#44bb70", "#8fd144", "#e0d024")
FAINT_LINE = "rgba(128, 140, 148, 0.28)"


@dataclass(frozen=True)
class Colouring:
    """Nodes in named, coloured groups. Names may be users' text."""

    title: str
    groups: np.ndarray  # for each node, a position in `names` and `colours`
    names: Sequence[str]
    colours: Sequence[str]

    @property
    def node_colours(self) -> np.ndarray:
        return np.asarray(self.colours)[self.groups]

    @property
    def node_names(self) -> np.ndarray:
        return np.asarray(self.names, dtype=object)[self.groups]


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def plain(graph: Graph) -> Colouring:
    return Colouring("", np.zeros(graph.n_nodes, dtype=int), ["Node"], [ACCENT])


def unclustered(graph: Graph) -> Colouring:
    return plain(graph) if graph.labels is None else by_label(graph.labels)


def by_label(labels: np.ndarray, title: str = "Label") -> Colouring:
    """The commonest labels get a colour each; rarer and missing ones are neutral."""
    names = list(pd.Series(labels).value_counts().index[: len(COLOURS)])
    groups = pd.Index(names).get_indexer(labels)
    groups[groups < 0] = len(names)
    return Colouring(title, groups, [*names, "Other or none"], [*COLOURS[: len(names)], NEUTRAL])


def by_amount(amounts: pd.Series, title: str) -> Colouring:
    """Numbers or dates, in classes of about equal size that are named by their least and their greatest."""
    ranks = amounts.rank(method="dense") - 1
    if ranks.max() >= len(RAMP):
        ranks = (amounts.rank(pct=True) * len(RAMP)).clip(upper=len(RAMP) - 1) // 1
    classes, _ = pd.factorize(ranks, sort=True)
    bounds = amounts[classes >= 0].groupby(classes[classes >= 0]).agg(["min", "max"])
    names = [" to ".join(dict.fromkeys(map(_short, pair))) for pair in bounds.itertuples(index=False)]
    shades = [RAMP[round(place)] for place in np.linspace(0, len(RAMP) - 1, len(names))]
    return Colouring(title, np.where(classes < 0, len(names), classes), [*names, "None"], [*shades, FAINT])


def _short(amount: Any) -> str:
    if isinstance(amount, pd.Timestamp):
        return amount.strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")
    return f"{amount:.0f}" if 1000 <= abs(amount) < 1e9 else f"{amount:.4g}"


def by_cluster(result: Clustering) -> Colouring:
    """Small pieces and isolated nodes share one neutral group, after the K clusters."""
    names = [*map(result.name_of, range(result.k)), "Small pieces"]
    colours = [*map(colour, result.colour_numbers or range(result.k)), NEUTRAL]
    return Colouring("Cluster", np.where(result.is_main, result.clusters, result.k), names, colours)


def by_mistake(result: Clustering) -> Colouring:
    """By cluster, but grey where the cluster is not the one matched to the node's label."""
    clusters = by_cluster(result)
    groups = np.where(mistakes(result.graph, result.clusters), result.k + 1, clusters.groups)
    return Colouring("Cluster", groups, [*clusters.names, "Mistakes"], [*clusters.colours, FAINT])


def by_number(clusters: np.ndarray, numbers: np.ndarray, names: Mapping[int, str]) -> Colouring:
    """For bare cluster numbers: the largest get a colour each, from their nodes' `numbers` in the palette."""
    largest = pd.Series(clusters[clusters >= 0]).value_counts().index[: len(COLOURS)].sort_values()
    groups = largest.get_indexer(clusters)
    shades = [colour(numbers[np.argmax(clusters == cluster)]) for cluster in largest]
    return Colouring(
        "Cluster",
        np.where(groups < 0, len(largest), groups),
        [*(names.get(cluster, f"Cluster {cluster}") for cluster in largest), "Others"],
        [*shades, NEUTRAL],
    )
