"""What is worked out about a run's clusters when first asked for, whatever the user calls them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from engine.core.graph import Graph
from engine.geography.gathering import place_names
from engine.results import naming
from engine.results.traits.table import traits

MAX_NAMED = 50


@dataclass(frozen=True, eq=False)
class Descriptions:
    graph: Graph
    clusters: np.ndarray
    k: int

    @cached_property
    def traits(self) -> pd.DataFrame:
        return traits(self.graph, self.clusters, self.k)

    @cached_property
    def leading_members(self) -> list[np.ndarray]:
        return naming.leading_members(self.graph, self.clusters, self.k)

    @cached_property
    def names(self) -> list[str]:
        return self.names_by(range(self.k))

    def names_by(self, numbers: Sequence[int], leaders: Iterable[int] | None = None) -> list[str]:
        """With no trait, a cluster is named for its leader. If nothing else tells it apart, it gets its number too."""
        leaders = (members[0] for members in self.leading_members) if leaders is None else leaders
        main = np.where(self.clusters < self.k, self.clusters, -1)
        places = {} if self.graph.tracks is None else place_names(self.graph, main)
        called = [naming.member_name(self.graph, node) for node in leaders]
        sizes = np.bincount(main[main >= 0], minlength=self.k)
        return naming.automatic_names(self.traits, sizes, called, places, numbers)


def names_of_largest(graph: Graph, clusters: np.ndarray) -> dict[int, str]:
    """For bare cluster numbers, in which small pieces cannot be told from clusters."""
    largest = pd.Series(clusters[clusters >= 0]).value_counts().index[:MAX_NAMED]
    names = Descriptions(graph, largest.get_indexer(clusters), len(largest)).names_by(largest.tolist())
    return dict(zip(largest.tolist(), names, strict=True))
