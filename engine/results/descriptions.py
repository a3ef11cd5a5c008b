"""What is worked out about a run's clusters when first asked for, whatever the user calls them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from engine.core.graph import Graph
from engine.geography.gathering import place_names
from engine.results import naming
from engine.results.traits.table import traits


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
        main = np.where(self.clusters < self.k, self.clusters, -1)
        places = {} if self.graph.tracks is None else place_names(self.graph, main)
        leaders = [naming.member_name(self.graph, members[0]) for members in self.leading_members]
        return naming.automatic_names(self.traits, np.bincount(main[main >= 0], minlength=self.k), leaders, places)
