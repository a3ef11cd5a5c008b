"""A finished clustering: plain arrays and tables."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.core.cache import fingerprint
from engine.core.display import summary_html
from engine.core.graph import Graph
from engine.core.problem import Found

ISOLATED = -1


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
        Each node's cluster and confidence; each edge's weight, attention and noise score.
    scores : dict
        Modularity and, where the graph has labels, ami, nmi, ari, acc and f1.
    memberships, embedding : ndarray or None
        One row a node, where the method has them.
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
    k_evidence: pd.DataFrame | None = None  # where K was chosen: k, evidence, modularity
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
    def confidence(self) -> np.ndarray:
        """The largest membership; 1 where there was no choice to make, or the method knows no doubt."""
        return np.where(self.is_main, 1.0 if self.memberships is None else self.memberships.max(1), 1.0).clip(max=1)

    def name_of(self, cluster: int) -> str:
        kind = "Cluster" if cluster < self.k else "Piece"
        return self.cluster_names.get(cluster) or ("Isolated" if cluster == ISOLATED else f"{kind} {cluster}")

    @cached_property
    def nodes(self) -> pd.DataFrame:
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

    def to_networkx(self) -> Any:
        """The graph with this run's findings on its nodes and edges.

        Returns
        -------
        networkx.Graph
            Nodes are the graph's ids, as text. They gain cluster, cluster_name and confidence, and edges gain the
            columns of `edges` that the method fills.

        Examples
        --------
        >>> network = engine.cluster(engine.example_graph("karate"), k=2, method="spectral").to_networkx()
        >>> {cluster for _, cluster in network.nodes(data="cluster")}
        {0, 1}
        """
        network = self.graph.to_networkx()
        nodes = self.nodes.set_index("node")[["cluster", "cluster_name", "confidence"]]
        network.add_nodes_from(nodes.to_dict("index").items())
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
        graph, sizes = self.graph, np.bincount(self.clusters[self.is_main])
        by_strength = np.argsort(-graph.strengths, kind="stable")
        ranked = pd.Series(graph.display_names[by_strength]).groupby(self.clusters[by_strength])
        table = pd.DataFrame(
            {
                "cluster": [self.name_of(number) for number in range(self.k)],
                "nodes": sizes,
                "strongest members": [", ".join(map(str, ranked.get_group(number)[:3])) for number in range(self.k)],
            }
        )
        facts = {"method": self.method, "nodes": f"{graph.n_nodes:,}", "edges": f"{graph.n_edges:,}"}
        return summary_html(f"{self.k} clusters of {graph.title}", facts | self._headline_scores(), table, self.notes)

    def _headline_scores(self) -> dict[str, str]:
        return {name: f"{self.scores[name]:.3f}" for name in ("modularity", "ami") if name in self.scores}
