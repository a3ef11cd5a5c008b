"""CeeGCN as a scikit-learn estimator."""

from typing import Any, Self, Unpack

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin

from engine.clustering import cluster
from engine.clustering.methods import METHODS
from engine.clustering.settings import PresetSettings
from engine.core import options
from engine.core.errors import InputError
from engine.core.graph import Graph, as_graph
from engine.core.public import show_keywords, takes_settings
from engine.core.settings import refuse_unknown, specs

_METHOD = METHODS["ceegcn"]
# scikit-learn passes every parameter on, so one that a preset sets needs a default that means "not given".
_SET_BY_PRESETS = {name for preset in _METHOD.presets.values() for name in preset}
_DEFAULTS = {
    name: None if name in _SET_BY_PRESETS else spec.default
    for name, spec in (specs(PresetSettings) | specs(_METHOD.settings)).items()
}


class CeeGCN(ClusterMixin, BaseEstimator):
    """Cluster a graph's nodes with CeeGCN, by scikit-learn's conventions.

    Parameters
    ----------
    k : int, optional
        How many clusters to find. By default it is chosen from the graph.
    seed : int
        The same seed gives the same clusters.
    **settings
        CeeGCN's settings, listed under `__init__`. Those that a preset sets are None until given, and then take the
        preset's value or the listed default.

    Attributes
    ----------
    labels_ : ndarray of shape (nodes,)
        Each node's cluster, in the order of the input's nodes or rows. Isolated nodes are in −1.
    embedding_ : ndarray of shape (nodes, width)
        What was clustered, in the same order.
    nodes_ : ndarray of shape (nodes,)
        The nodes' ids as text, in the same order. An edge list has no order of nodes, so look them up here.
    result_ : Result
        The whole run, in the order of `result_.graph.ids`.

    Examples
    --------
    >>> import networkx as nx
    >>> cliques = nx.to_scipy_sparse_array(nx.barbell_graph(5, 0))
    >>> engine.CeeGCN(k=2, epochs=5).fit_predict(cliques).tolist()
    [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]
    """

    @takes_settings(PresetSettings, _METHOD.settings)
    def __init__(self, k: int | None = None, seed: int = 0, **settings: "Unpack[options.CeeGCN]") -> None:
        """Values are stored as given, and checked by `fit`."""
        refuse_unknown(settings, _DEFAULTS)
        self.k, self.seed = k, seed
        for name, default in _DEFAULTS.items():
            setattr(self, name, settings.get(name, default))

    def fit(self, X: Any, y: Any = None, features: Any = None) -> Self:
        """Train on a graph, and cluster its nodes.

        Parameters
        ----------
        X : Graph, square matrix, networkx or igraph graph, pandas edge list or PyG data
            The graph.
        y : ignored
        features : dense or sparse matrix, optional
            One row of numbers for each node, in the order of the input's nodes or rows.

        Returns
        -------
        CeeGCN
            This estimator, fitted.

        Examples
        --------
        >>> len(engine.CeeGCN(k=2, epochs=5).fit(engine.example_graph("karate")).embedding_)
        34
        """
        graph, positions = _graph_and_positions(X)
        if features is not None:
            as_given = graph.with_features(features).features  # checked, and sparse whatever it was
            assert as_given is not None
            graph = graph.with_features(as_given[np.argsort(positions)])
        given = {name: value for name, value in self.get_params().items() if value is not None}
        result = cluster(graph, method="ceegcn", **given)
        assert result.embedding is not None
        self.result_, self.nodes_ = result, graph.ids[positions]
        self.labels_, self.embedding_ = result.clusters[positions], result.embedding[positions]
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


show_keywords(CeeGCN.__init__, _DEFAULTS)  # scikit-learn reads the parameters and their defaults from the signature


def _graph_and_positions(given: Any) -> tuple[Graph, np.ndarray]:
    """The graph, and the position in it of each of the input's nodes."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(given).__mro__}
    if "networkx" in libraries:
        ids = [str(node) for node in given]
    elif "igraph" in libraries:
        given = _with_text_names(given)
        ids = given.vs["name"]
    elif isinstance(given, pd.DataFrame) and given.index.equals(given.columns) and not _is_numbered(given):
        ids = [str(node) for node in given.index]
        given = given.set_axis(ids).set_axis(ids, axis="columns")
    else:  # rows numbered from 0 are in the graph's order already, and an edge list has no order
        graph = as_graph(given)
        return graph, np.arange(graph.n_nodes)
    graph = as_graph(given)
    positions = pd.Index(graph.ids).get_indexer(ids)
    if not np.array_equal(np.sort(positions), np.arange(graph.n_nodes)):
        raise InputError("The nodes could not be matched to their ids. Name each by a distinct text or whole number.")
    return graph, positions


def _is_numbered(table: pd.DataFrame) -> bool:
    return table.index.equals(pd.RangeIndex(len(table)))


def _with_text_names(network: Any) -> Any:
    """A copy of an igraph graph that is identified by its names alone. Without distinct ones, they are positions."""
    network, attributes = network.copy(), network.vs.attributes()
    candidates = [[str(name) for name in network.vs[key]] for key in ("_nx_name", "name") if key in attributes]
    positions = [str(position) for position in range(network.vcount())]
    network.vs["name"] = next((names for names in candidates if len(set(names)) == len(names)), positions)
    if "_nx_name" in attributes:  # where igraph keeps the ids of a graph that came from networkx
        del network.vs["_nx_name"]
    return network
