"""A short, distinct name for each cluster: from what sets it apart, or else from its leading member."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from engine.core import rounding
from engine.core.graph import Graph
from engine.core.scores import contingency
from engine.core.shortening import shortened
from engine.results.traits.table import RANGES
from engine.results.traits.wording import LABEL, capitalised

MIN_EFFECT = 0.25  # of a trait in a name
MIN_SHARE = 0.5  # of a cluster that has a value in the column, and that lies in a range
NEARLY_ALL = 0.9
MOST_OF_A_LABEL = 0.8
MAX_NAME, MAX_PHRASE, MAX_MEMBER = 40, 36, 28  # characters
LEADERS = 5
SAME_CLUSTER = 0.5  # two clusters are the same one if they have more than this share of their nodes in common


def inner_weights(graph: Graph, clusters: np.ndarray) -> np.ndarray:
    """The weight that ties each node to its own cluster."""
    source, target, weight = graph.edges
    inner = np.where(clusters[source] == clusters[target], weight, 0)
    return np.bincount(source, inner, graph.n_nodes) + np.bincount(target, inner, graph.n_nodes)


def leading_members(graph: Graph, clusters: np.ndarray, k: int) -> list[np.ndarray]:
    """For each cluster, the positions of the few nodes with the most weight inside it, the most first."""
    order = np.lexsort((-inner_weights(graph, clusters), clusters))
    starts = np.searchsorted(clusters[order], np.arange(k + 1))
    return [order[starts[cluster] : starts[cluster + 1]][:LEADERS].copy() for cluster in range(k)]


def member_name(graph: Graph, node: int) -> str:
    """A bare number would be taken for a cluster's."""
    name = str(graph.display_names[node] or graph.ids[node])
    return f"node {name}" if name.isdecimal() else name


def automatic_names(
    traits: pd.DataFrame, sizes: np.ndarray, leaders: list[str], places: Mapping[int, str], numbers: Sequence[int]
) -> list[str]:
    """`leaders` has each cluster's first member. A cluster in `places` is called after its place."""
    phrases = _phrases(traits, sizes)
    around = [f"around {_brief(leader)}" for leader in leaders]
    names = [places.get(cluster) or capitalised(_joined(own) or around[cluster]) for cluster, own in enumerate(phrases)]
    for cluster in _repeated(names):
        if cluster not in places:
            both = ", ".join([*phrases[cluster][:1], around[cluster]])
            names[cluster] = capitalised(both if len(both) <= MAX_NAME else around[cluster])
    for cluster in _repeated(names):
        names[cluster] += f" ({numbers[cluster]})"
    return names


def same_clusters(now: np.ndarray, before: np.ndarray) -> dict[int, int]:
    """The clusters that may take over a name, each with its former number. A negative number is no cluster."""
    shared = contingency(now, before).tocoo()
    (own, sizes), (former, former_sizes) = np.unique_counts(now), np.unique_counts(before)
    is_same = shared.data > SAME_CLUSTER * (sizes[shared.row] + former_sizes[shared.col] - shared.data)
    pairs = zip(own[shared.row[is_same]].tolist(), former[shared.col[is_same]].tolist(), strict=True)
    return {cluster: earlier for cluster, earlier in pairs if min(cluster, earlier) >= 0}


def _phrases(traits: pd.DataFrame, sizes: np.ndarray) -> list[list[str]]:
    """Up to two for each cluster. True labels are not mixed with other traits, which may be what they were made of."""
    is_known = traits["known"] >= MIN_SHARE * sizes[traits["cluster"]]
    is_minor_range = traits["kind"].isin(RANGES) & (traits["share"] <= MIN_SHARE)
    telling = traits[is_known & ~is_minor_range & (traits["effect"] >= MIN_EFFECT)]
    is_label = telling["kind"] == LABEL
    alike = telling[is_label == is_label.groupby(telling["cluster"]).transform("first")]
    phrases: list[list[str]] = [[] for _ in sizes]
    for trait in alike.groupby("cluster").head(2).itertuples():
        phrases[trait.cluster].append(_phrase(trait, sizes[trait.cluster]))
    return phrases


def _phrase(trait: Any, size: int) -> str:
    """A true label always has its share of the whole cluster, and says if much of it lies elsewhere."""
    phrase = shortened(trait.phrase, MAX_PHRASE)
    if trait.kind == LABEL:
        part = "" if trait.share_of_trait >= MOST_OF_A_LABEL else " (part)"
        return f"{rounding.share(trait.count / size)} {phrase}{part}"
    if trait.kind in RANGES or trait.share >= NEARLY_ALL:
        return phrase
    return f"mostly {phrase}" if trait.share > MIN_SHARE else f"{rounding.share(trait.share)} {phrase}"


def _brief(member: str) -> str:
    """A long name first loses what it has in brackets at its end, such as a film's year."""
    return shortened(member if len(member) <= MAX_MEMBER else re.sub(r"(?<=\S) \(.*\)$", "", member), MAX_MEMBER)


def _joined(phrases: list[str]) -> str:
    both = ", ".join(phrases)
    return both if len(both) <= MAX_NAME else phrases[0]


def _repeated(names: list[str]) -> list[int]:
    counts = Counter(names)
    return [cluster for cluster, name in enumerate(names) if counts[name] > 1]
