"""A finished clustering: plain arrays and tables."""

import itertools
import numbers
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from engine.core import conversions, node_columns, options, rounding
from engine.core.cache import fingerprint
from engine.core.display import MAX_ROWS, headed_html
from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.problem import MAX_K, Found, Problem
from engine.core.public import takes_settings
from engine.core.scores import matches, score
from engine.drawing import palette, plots
from engine.drawing.settings import PaperSettings, PictureSettings
from engine.results import cards, naming
from engine.results.descriptions import Descriptions
from engine.results.numbering import COUNT_NOTES, ISOLATED, count_notes, numbered

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Reserved even where a run lacks them, so that a user's column has one name under every method.
NODE_COLUMNS = ("name", "label", "core", "kept")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result(Found):
    """A finished clustering, as `cluster` and `load_run` return it. Arrays are in the order of `graph.ids`.

    Attributes
    ----------
    clusters : ndarray of shape (nodes,)
        0 to K − 1, numbered by size. Small pieces follow, one number each, and isolated nodes are −1.
    k : int
        How many clusters were found, without the small pieces.
    nodes, edges : DataFrame
        Each node's cluster and confidence, followed by the graph's `attributes`; each edge's weight, attention and
        noise score. An attribute that has the name of one of Shoal's columns gets "own_" before its name.
    scores : dict
        Modularity and, where the graph has labels, ami, nmi, ari, acc and f1.
    memberships, embedding : ndarray or None
        One row a node, where the method has them.
    k_evidence : DataFrame or None
        How well the graph supports each K: its evidence, stability and support.
    feature_names : tuple of str
        The node features that the run was given.
    settings : dict
        `engine.cluster(result.graph, **result.settings)` repeats the run.
    notes : tuple of str
        What a reader should know, such as how many small pieces there are.

    Examples
    --------
    >>> result = engine.cluster(engine.example_graph("karate"), k=2, method="spectral")
    >>> list(result.nodes)[:3]
    ['node', 'cluster', 'confidence']
    """

    graph: Graph
    settings: dict[str, Any]  # `engine.cluster(graph, **settings)` repeats the run
    k: int
    seconds: float
    notes: tuple[str, ...] = ()
    feature_names: tuple[str, ...] = ()  # the columns, and any matrix, that the user gave as features
    cluster_names: dict[int, str] = field(default_factory=dict)  # those that the user gave
    colour_numbers: tuple[int, ...] = ()  # each cluster's place in the palette, if not its own number

    @property
    def method(self) -> str:
        return self.settings["method"]

    @property
    def is_main(self) -> np.ndarray:
        """True for the nodes in one of the K clusters."""
        return (self.clusters >= 0) & (self.clusters < self.k)

    @property
    def main_clusters(self) -> np.ndarray:
        """Each node's cluster, with −1 for small pieces and isolated nodes."""
        return np.where(self.is_main, self.clusters, -1)

    @property
    def is_embedded(self) -> np.ndarray:
        """True for the nodes that the method was given. At a low level, some of them may be in small pieces."""
        return self.is_main if self.embedding is None else self.is_main | self.embedding.any(1)

    @property
    def confidence(self) -> np.ndarray:
        """The largest membership; 1 where there was no choice to make, or the method knows no doubt."""
        return np.where(self.is_main, 1.0 if self.memberships is None else self.memberships.max(1), 1.0).clip(max=1)

    def name_of(self, cluster: int) -> str:
        """The name that the user gave, or else the automatic one."""
        if name := self.cluster_names.get(cluster):
            return name
        if cluster == ISOLATED:
            return "Isolated"
        return self.automatic_names[cluster] if cluster < self.k else f"Piece {cluster}"

    @cached_property
    def _descriptions(self) -> Descriptions:
        return Descriptions(self.graph, self.clusters, self.k)

    @property
    def automatic_names(self) -> list[str]:
        """Each cluster's: from where its vessels meet, from what sets it apart, or else from its leading member."""
        return self._descriptions.names

    @property
    def sizes(self) -> np.ndarray:
        """How many nodes each of the K clusters has."""
        return np.bincount(self.clusters[self.is_main], minlength=self.k)

    @property
    def traits(self) -> pd.DataFrame:
        """What `engine.describe` tells, with the working columns that names and cards need."""
        return self._descriptions.traits

    @property
    def leading_members(self) -> list[np.ndarray]:
        """For each cluster, the positions of the five nodes with the most weight inside it."""
        return self._descriptions.leading_members

    def card(self, cluster: int) -> cards.Card:
        """One of the K clusters in brief."""
        return cards.Card(
            cluster,
            self.name_of(cluster),
            palette.colour((self.colour_numbers or range(self.k))[cluster]),
            int(np.count_nonzero(self.clusters == cluster)),
            cards.leading_traits(self.traits, cluster),
            [str(name) for name in self.graph.display_names[self.leading_members[cluster]]],
        )

    @cached_property
    def nodes(self) -> pd.DataFrame:
        return node_columns.joined(self.node_findings(), self.graph.attributes, NODE_COLUMNS)

    def node_findings(self) -> pd.DataFrame:
        """`nodes` without the graph's attributes."""
        graph = self.graph
        names = np.array([self.name_of(number) for number in range(ISOLATED, self.clusters.max() + 1)], dtype=object)
        columns = {
            "node": graph.ids,
            "cluster": self.clusters,
            "confidence": self.confidence.astype(float),
            "cluster_name": names[self.clusters - ISOLATED],
            "small_piece": self.clusters >= self.k,
            "name": graph.names,
            "label": graph.labels,
            "degree": graph.degrees,
            "strength": graph.strengths,
        }
        if self.contraction:
            columns["core"] = np.isin(np.arange(graph.n_nodes), self.contraction.cores)
            columns["kept"] = self.contraction.kept
        return pd.DataFrame({name: column for name, column in columns.items() if column is not None})

    @cached_property
    def edges(self) -> pd.DataFrame:
        """Attention and refined weight are empty for a method that has no attention."""
        source, target, weight = self.graph.edges
        ids = pd.array(self.graph.ids, dtype="str")
        attention = np.nan if self.attention is None else self.attention.astype(float)
        columns = {
            "source": ids.take(source),
            "target": ids.take(target),
            "weight": weight,
            "attention": attention,
            "refined_weight": attention * weight,
            "noise_score": self.noise_score,
            "planted_noise": self.graph.planted_noise,
        }
        return pd.DataFrame({name: column for name, column in columns.items() if column is not None})

    @property
    def has_levels(self) -> bool:
        """Whether `at` can read this run out at another K."""
        return self.model is not None and self.embedding is not None

    def at(self, k: int) -> "Result":
        """The same training, read out at another number of clusters.

        Parameters
        ----------
        k : int
            How many clusters to find. Fewer are returned, with a note, if no more hold together.

        Returns
        -------
        Result
            With this run's embedding and attention. Each cluster has the colour of the one that it is most like here,
            and keeps its name if it is mostly the same.

        Examples
        --------
        >>> result = engine.cluster(engine.example_graph("karate"), k=2, epochs=5)
        >>> result.at(4).k
        4
        """
        from engine.numerics.device import using
        from engine.partition.reading import read_memberships

        if not self.has_levels:
            raise InputError(f"A {self.method} run has no training to read out again. Cluster again with another k.")
        if isinstance(k, bool) or not isinstance(k, numbers.Integral) or not 1 <= k <= MAX_K:
            raise InputError(f"k must be a whole number from 1 up to {MAX_K:,}, not {k!r}.")
        problem = self._problem_at(int(k))
        with using("auto" if self.device == "cuda" else "cpu") as device:
            memberships = read_memberships(problem, self, self.settings, device)
        found = numbered(Found(clusters=memberships.argmax(1), memberships=memberships), problem, self.graph)
        found_k = int(found.clusters[problem.main].max()) + 1
        other_notes = [note for note in self.notes if not note.startswith(COUNT_NOTES)]
        level = replace(
            self,
            clusters=found.clusters,
            memberships=found.memberships,
            k=found_k,
            settings=self.settings | {"level": int(k)},
            scores=self.scores | score(self.graph, found.clusters),
            notes=(*count_notes(found.clusters, found_k, int(k)), *other_notes),
        )
        return replace(level, colour_numbers=level.colours_following(self), cluster_names=level.names_following(self))

    def _problem_at(self, k: int) -> Problem:
        """Of the nodes that were trained on. With fewer clusters than components, the smallest become pieces."""
        assert self.model is not None
        if "own_features" in self.model:
            whole = Problem.of(self.graph, k, self.settings["seed"])
            return replace(whole, features=self.model["own_features"]).to_assign
        embedded = self.is_embedded
        if k > embedded.sum():
            raise InputError(f"k is {k:,}, but this run clustered only {embedded.sum():,} nodes.")
        return Problem.of(self.graph, k, self.settings["seed"], min(self.graph.components[embedded].max() + 1, k))

    def renamed(self, names: dict[int, str]) -> "Result":
        """With these as the user's names. What was worked out from the clusters alone is kept."""
        if names == self.cluster_names:
            return self
        copy = replace(self, cluster_names=names)
        vars(copy)["_descriptions"] = self._descriptions
        return copy

    def colours_following(self, before: "Result") -> tuple[int, ...]:
        """Colour numbers under which each cluster looks like the one that it most resembles in another run."""
        colours, former = before.colour_numbers or range(before.k), self._matches(before)
        taken = {colours[cluster] for cluster in former.values()}
        free = (number for number in itertools.count() if number not in taken)
        return tuple(colours[former[cluster]] if cluster in former else next(free) for cluster in range(self.k))

    def names_following(self, before: "Result") -> dict[int, str]:
        """The names that the user gave in another run, for the clusters that are mostly the same here."""
        if not before.cluster_names:
            return {}
        same = naming.same_clusters(self.main_clusters, before.main_clusters)
        return {now: before.cluster_names[then] for now, then in same.items() if then in before.cluster_names}

    def _matches(self, before: "Result") -> dict[int, int]:
        both = self.is_main & before.is_main
        return matches(self.clusters[both], before.clusters[both]) if both.any() else {}

    @takes_settings(PictureSettings, PaperSettings)
    def plot(
        self, kind: str = "network", *, where: Any = None, umap: bool = False, **settings: "Unpack[options.Plot]"
    ) -> "Figure":
        """Draw the run as the dashboard does.

        Parameters
        ----------
        kind : str
            "network"; "embedding"; or "attention", the network with the edges that attention keeps and cuts, and the
            most suspect tenth.
        where : array of bool, optional
            One for each row of `nodes`. Only the true ones are drawn.
        umap : bool
            Project the embedding with UMAP, which is slower and clearer than PCA.

        Returns
        -------
        matplotlib.figure.Figure
            It shows itself in a notebook, and its `savefig` keeps the labels as text.

        Examples
        --------
        >>> result = engine.cluster(engine.example_graph("karate"), k=2, method="spectral")
        >>> result.plot(colour="degree", title="The club", width=9, height=8).savefig("club.svg")
        """
        return plots.plot(self, kind, where, umap, settings)

    def to_networkx(self) -> Any:
        """The graph with this run's findings on its nodes and edges.

        Returns
        -------
        networkx.Graph
            Nodes are the graph's ids, as text, with their columns. They gain cluster, cluster_name and confidence, and
            edges gain the columns of `edges` that the method fills.

        Examples
        --------
        >>> network = engine.cluster(engine.example_graph("karate"), k=2, method="spectral").to_networkx()
        >>> {cluster for _, cluster in network.nodes(data="cluster")}
        {0, 1}
        """
        ours = self.node_findings().filter(["node", "name", "label", "cluster", "cluster_name", "confidence"])
        nodes = node_columns.joined(ours, self.graph.attributes)
        network = conversions.to_networkx(self.edges[["source", "target", "weight"]], nodes)
        edges = self.edges.dropna(axis="columns", how="all").set_index(["source", "target"])
        network.add_edges_from((*ends, values) for ends, values in edges.to_dict("index").items())
        return network

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(
            self.graph, self.settings, self.clusters, self.embedding, self.cluster_names, self.colour_numbers
        )

    def __getstate__(self) -> dict[str, Any]:
        """The tables are quicker to remake than to send to a worker."""
        return {name: value for name, value in vars(self).items() if name not in ("nodes", "edges")}

    def __repr__(self) -> str:
        scores = "".join(f", {name} {value}" for name, value in self._headline_scores().items())
        return f"Result({self.method}, {self.k} clusters of {self.graph!r}{scores})"

    def _repr_html_(self) -> str:
        graph = self.graph
        facts = {"method": self.method, "nodes": f"{graph.n_nodes:,}", "edges": f"{graph.n_edges:,}"}
        more = [f"The largest {MAX_ROWS} of {self.k:,} clusters:"] if self.k > MAX_ROWS else []
        grid = cards.grid_html(map(self.card, range(min(self.k, MAX_ROWS))))
        title = f"{self.k} clusters of {graph.title}"
        return headed_html(title, facts | self._headline_scores(), [*self.notes, *more], grid)

    def _headline_scores(self) -> dict[str, str]:
        return {name: rounding.score(self.scores[name], 3) for name in ("modularity", "ami") if name in self.scores}
