"""A finished timeline: plain arrays and tables."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.core.display import summary_html
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.drawing import alluvial, palette
from engine.temporal import periods
from engine.temporal.flows import ABSENT, LOOSE, compact, flow_counts
from engine.temporal.tracking import changes

NO_CLUSTER = "No cluster"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class History:
    """All of a `Timeline` but its graph, which a library keeps apart."""

    periods: pd.DataFrame  # period, which is its start; end; edges; clusters; modularity
    clusters: np.ndarray  # (periods, nodes)
    happenings: pd.DataFrame  # the fields of `tracking.Event`, with `others` as text
    settings: dict[str, Any]
    place_names: tuple[str, ...] = ()  # by cluster, for vessels
    trait_names: tuple[str, ...] = ()  # by cluster, for other nodes
    cluster_names: dict[int, str] = field(default_factory=dict)  # those that the user gave
    notes: tuple[str, ...] = ()

    def of(self, graph: Graph) -> "Timeline":
        return Timeline(graph=graph, **self._fields())

    def without_graph(self) -> "History":
        return History(**self._fields())

    def _fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in History.__dataclass_fields__}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Timeline(History):
    """A graph's clusters, period by period, as `timeline` returns them. A period is known by its start.

    Attributes
    ----------
    nodes : DataFrame
        period, node, cluster and cluster_name, for each node with an edge in the period. −1 is no cluster.
    events : DataFrame
        period, event (birth, death, merge or split), cluster, others, nodes and description. The period is the first
        after the change, and `others` are the clusters that joined this one or broke away from it.
    moves : DataFrame
        Who changed cluster: period, node, from_cluster, to_cluster, and how: "alone" or "with group".
    flows : DataFrame
        How many nodes went from each cluster of the period before to each of this one.
    periods : DataFrame
        period, end, edges, clusters and modularity. Periods with no edge are left out.
    clusters : ndarray of shape (periods, nodes)
        In the order of `graph.ids`. −2 marks a node with no edge in the period.
    settings : dict
        `engine.timeline(days.graph, **days.settings)` repeats it.

    Examples
    --------
    >>> days = engine.timeline(engine.example_graph("fleets"), every="1D")
    >>> list(days.events["event"])
    ['merge', 'birth', 'split', 'death']
    """

    graph: Graph

    @property
    def n_clusters(self) -> int:
        """Over all the periods."""
        return int(self.clusters.max(initial=-1)) + 1

    @cached_property
    def captions(self) -> list[str]:
        return periods.captions(self._starts, periods.Length.of(self.settings["every"]))

    def name_of(self, cluster: int) -> str:
        if cluster < 0:
            return NO_CLUSTER
        automatic = self.place_names or self.trait_names
        return self.cluster_names.get(cluster) or (automatic[cluster] if automatic else f"Cluster {cluster}")

    def colouring(self, period: int) -> palette.Colouring:
        """Of the period at this position. After the clusters come the nodes in none, and then the absent ones."""
        count = self.n_clusters
        groups = np.where(self.clusters[period] >= 0, self.clusters[period], count - 1 - self.clusters[period])
        names = [*map(self.name_of, range(count)), NO_CLUSTER, "Absent"]
        colours = [*map(palette.colour, range(count)), palette.NEUTRAL, palette.FAINT]
        return palette.Colouring("Cluster", groups, names, colours)

    @cached_property
    def nodes(self) -> pd.DataFrame:
        return self._rows(*np.nonzero(self.clusters != ABSENT))

    def history(self, node: str) -> pd.DataFrame:
        """One node's cluster in each period.

        Parameters
        ----------
        node : str
            Its id.

        Returns
        -------
        DataFrame
            Its rows of `nodes`.

        Examples
        --------
        >>> days = engine.timeline(engine.example_graph("fleets"), every="1D")
        >>> list(days.history("0"))[:3]
        ['period', 'node', 'cluster']
        """
        found = np.flatnonzero(self.graph.ids == str(node))
        if not len(found):
            raise InputError(f"The graph has no node with the id {node!r}.")
        present = np.flatnonzero(self.clusters[:, found[0]] != ABSENT)
        return self._rows(present, np.repeat(found, len(present)))

    @cached_property
    def events(self) -> pd.DataFrame:
        table = self.happenings
        others = [tuple(map(int, text.split())) for text in table["others"]]
        told = [self._described(*event) for event in zip(table["event"], table["cluster"], others, strict=True)]
        return table.assign(period=self._starts[table["period"]], others=others, description=pd.array(told, "str"))

    @cached_property
    def moves(self) -> pd.DataFrame:
        """Its index is the node's position in the graph."""
        period, node, before, after, with_group = changes(self.clusters).T
        columns = {
            "period": self._starts[period],
            "node": self.graph.ids[node],
            "name": None if self.graph.names is None else self.graph.names[node],
            "from_cluster": before,
            "to_cluster": after,
            "from_name": self._names(before),
            "to_name": self._names(after),
            "how": np.where(with_group, "with group", "alone"),
        }
        return pd.DataFrame({name: column for name, column in columns.items() if column is not None}).set_axis(node)

    @cached_property
    def flows(self) -> pd.DataFrame:
        rows = []
        for period, (before, after) in enumerate(zip(self.clusters, self.clusters[1:], strict=False), 1):
            counts = flow_counts(compact(before), compact(after))
            sources, targets = (np.unique(labels[labels >= 0]) for labels in (before, after))
            rows += [
                (period, sources[row], targets[column], counts[row, column]) for row, column in np.argwhere(counts)
            ]
        table = pd.DataFrame(rows, columns=["period", "from_cluster", "to_cluster", "nodes"], dtype=int)
        return table.assign(period=self._starts[table["period"]])

    def alluvial(self) -> alluvial.Alluvial:
        """Lay out its alluvial diagram.

        Returns
        -------
        blocks, ribbons : DataFrame
            One row for each cluster in each period, and one for each flow, with their heights in nodes.

        Examples
        --------
        >>> blocks, ribbons = engine.timeline(engine.example_graph("fleets")).alluvial()
        >>> list(blocks)
        ['period', 'cluster', 'nodes', 'top']
        """
        return alluvial.layout(self.clusters, self.flows.assign(period=self._starts.get_indexer(self.flows["period"])))

    @property
    def _starts(self) -> pd.Index:
        return pd.Index(self.periods["period"])

    def _names(self, clusters: np.ndarray) -> np.ndarray:
        return np.array([self.name_of(number) for number in range(LOOSE, self.n_clusters)], object)[clusters - LOOSE]

    def _rows(self, period: np.ndarray, node: np.ndarray) -> pd.DataFrame:
        clusters = self.clusters[period, node].astype(int)
        table = pd.DataFrame({"period": self._starts[period], "node": self.graph.ids[node], "cluster": clusters})
        table["cluster_name"] = self._names(clusters)
        return table if self.graph.names is None else table.assign(name=self.graph.names[node])

    def _described(self, event: str, cluster: int, others: tuple[int, ...]) -> str:
        form = "“{}”" if self.trait_names else "{}"  # a phrase would run into the sentence
        name, *names = (form.format(self.name_of(one)) for one in (cluster, *others))
        rest = " and ".join(names)
        forms = {"birth": "{0} forms", "death": "{0} is gone", "merge": "{1} joins {0}", "split": "{1} leaves {0}"}
        told = forms[event].format(name, rest)
        return told if len(others) < 2 else f"{rest} {'join' if event == 'merge' else 'leave'} {name}"

    def __repr__(self) -> str:
        counts = f"{len(self.periods)} periods of {self.settings['every']}, {self.n_clusters} clusters"
        return f"Timeline({counts}, {len(self.happenings)} events of {self.graph!r})"

    def _repr_html_(self) -> str:
        facts = {"periods": f"{len(self.periods)} of {self.settings['every']}", "clusters": str(self.n_clusters)}
        return summary_html(f"Timeline of {self.graph.title}", facts, self.events, self.notes)
