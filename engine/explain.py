"""Tables that explain a result: its clusters, one node, and its edges."""

from typing import Any

import numpy as np
import pandas as pd

from engine.graph import Graph
from engine.result import Result


def ties(result: Result) -> np.ndarray:
    """(K, K): the weight between each two clusters, with the weight inside each on the diagonal."""
    source, target, weight = result.graph.edges
    main = result.is_main[source]
    one_way = np.bincount(
        result.clusters[source[main]] * result.k + result.clusters[target[main]], weight[main], result.k**2
    )
    square = one_way.reshape(result.k, result.k)
    return square + square.T - np.diag(square.diagonal())


def profiles(result: Result) -> pd.DataFrame:
    """One row a cluster. Conductance is its outer weight over its strength, or over the rest's if that is less."""
    between = ties(result)
    inner, outer = between.diagonal(), between.sum(1) - between.diagonal()
    volume = 2 * inner + outer
    smaller_side = np.minimum(volume, result.graph.adjacency.sum() - volume)
    return pd.DataFrame(
        {
            "cluster": np.arange(result.k),
            "name": [result.name_of(number) for number in range(result.k)],
            "size": np.bincount(result.clusters[result.is_main]),
            "inner_weight": inner,
            "outer_weight": outer,
            "conductance": np.divide(outer, smaller_side, out=np.zeros(result.k), where=outer > 0),
        }
    )


def members(result: Result, cluster: int) -> pd.DataFrame:
    """The cluster's nodes, most central first: by the weight that ties them to it. The index is their position."""
    inside = result.clusters == cluster
    nodes = np.flatnonzero(inside)
    inner = result.graph.adjacency[nodes] @ inside.astype(float)
    columns = {
        "node": result.graph.display_names[nodes],
        "inner_weight": inner,
        "inner_share": inner / result.graph.strengths[nodes],
        "confidence": result.confidence[nodes],
    }
    return pd.DataFrame(columns, nodes).sort_values("inner_weight", ascending=False, kind="stable")


def pulls(result: Result, node: int) -> pd.DataFrame:
    """One row a cluster: the node's membership of it, and the share of the node's weight that leads there."""
    row = result.graph.adjacency[[node]]
    main = result.is_main[row.indices]
    weight = np.bincount(result.clusters[row.indices[main]], row.data[main], result.k)
    hard = np.arange(result.k) == result.clusters[node]
    membership = hard.astype(float) if result.memberships is None else result.memberships[node, : result.k]
    return pd.DataFrame({"membership": membership, "weight_share": weight / (row.data.sum() or 1)})


def subgraph(graph: Graph, nodes: np.ndarray, title: str) -> Graph:
    """The graph among `nodes`, ascending positions, for clustering one cluster again."""
    inside = np.isin(np.arange(graph.n_nodes), nodes)
    parts: dict[str, Any] = {
        name: getattr(graph, name)[nodes] for name in ("labels", "names") if getattr(graph, name) is not None
    }
    if graph.attributes is not None:
        parts["attributes"] = graph.attributes.iloc[nodes].reset_index(drop=True)
    if graph.planted_noise is not None:
        parts["planted_noise"] = graph.planted_noise[inside[graph.edges.source] & inside[graph.edges.target]]
    return Graph(graph.adjacency[nodes][:, nodes], graph.ids[nodes], title=title, notes=graph.notes, **parts)


def suspect_edges(result: Result, count: int, of_nodes: np.ndarray | None = None) -> np.ndarray:
    """Positions of the `count` edges with the highest noise scores, highest first; only those `of_nodes`, if any."""
    scores = pd.Series(result.noise_score)
    if of_nodes is not None and len(of_nodes):
        scores = scores[np.isin(result.graph.edges.source, of_nodes) | np.isin(result.graph.edges.target, of_nodes)]
    return scores.nlargest(count).index.to_numpy()


def ordered_matrix(result: Result, weights: np.ndarray, most_cells: int) -> tuple[np.ndarray, np.ndarray]:
    """The matrix of one weight an edge, with nodes ordered by cluster and pooled into at most `most_cells` a side.

    Also returns each node's row.
    """
    graph = result.graph
    order = np.lexsort((-graph.strengths, np.where(result.is_main, result.clusters, result.k + graph.components)))
    cells = min(most_cells, graph.n_nodes)
    cell = np.argsort(order) * cells // graph.n_nodes
    upper = np.bincount(cell[graph.edges.source] * cells + cell[graph.edges.target], weights, cells**2).reshape(
        cells, cells
    )
    sizes = np.bincount(cell)
    return (upper + upper.T) / np.outer(sizes, sizes), cell


def find_nodes(graph: Graph, text: str) -> np.ndarray:
    """The node with this id or name, or else all whose id or name contains it, whatever the letter case."""
    exact = (graph.ids == text) | (graph.display_names == text)
    if exact.any():
        return np.flatnonzero(exact)
    columns = (pd.Series(column, dtype="str") for column in (graph.ids, graph.display_names))
    return np.flatnonzero(np.logical_or(*(column.str.contains(text, case=False, regex=False) for column in columns)))


def telling_nodes(result: Result, count: int, degree: int) -> np.ndarray:
    """Nodes with about `degree` neighbours, taken from the clusters in turn: a fair first look at the attention."""
    nodes = np.flatnonzero(result.is_main)
    nodes = nodes[np.argsort(np.abs(result.graph.degrees[nodes] - degree), kind="stable")]
    turn = pd.Series(nodes).groupby(result.clusters[nodes]).cumcount().to_numpy()
    return nodes[np.argsort(turn, kind="stable")[:count]]


def noise_found(result: Result) -> float | None:
    """The chance that a planted noise edge scores above a real one (AUC), if noise was planted."""
    planted = result.graph.planted_noise
    if planted is None or planted.all() or not planted.any():
        return None
    ranks, noisy = pd.Series(result.noise_score).rank().to_numpy(), planted.sum()
    return float((ranks[planted].mean() - (noisy + 1) / 2) / (len(planted) - noisy))
