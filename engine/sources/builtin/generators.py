"""Classic, random and simulated graphs. Their libraries load on first use, so that listing them is quick."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.core import limits
from engine.core.errors import InputError
from engine.core.graph import Graph


def _from_networkx(network: Any) -> Graph:
    import networkx as nx

    edges = nx.to_scipy_sparse_array(network, format="coo")
    return Graph.from_edges([str(node) for node in network], edges.row, edges.col, edges.data)


def traffic(nodes: int, roaming: float, seed: int) -> Graph:
    from engine.sources.builtin.traffic import simulate

    return simulate(nodes, roaming, seed)


def fleets(**settings: Any) -> Graph:
    from engine.sources.builtin.fleets import simulate

    return simulate(**settings)


def karate() -> Graph:
    import networkx as nx

    network = nx.karate_club_graph()
    return replace(
        _from_networkx(network), labels=np.array([club for _, club in network.nodes(data="club")], dtype=object)
    )


def les_miserables() -> Graph:
    import networkx as nx

    return _from_networkx(nx.les_miserables_graph())


def planted(nodes: int, clusters: int, degree: int, mixing: float, contrast: float, seed: int) -> Graph:
    """Each edge is drawn directly, so the time goes with the edges and not with the pairs."""
    if nodes < 2 * clusters:
        raise InputError(f"{clusters:,} clusters need at least {2 * clusters:,} nodes.")
    count = nodes * degree // 2
    limits.MAX_EDGES.check(count, "Lower the nodes or the degree.")
    random = np.random.default_rng(seed)
    bounds = np.arange(clusters + 1) * nodes // clusters
    groups = np.repeat(np.arange(clusters), np.diff(bounds))
    source = random.integers(nodes, size=count)
    between = random.random(count) < mixing
    group = (groups[source] + between * random.integers(1, clusters, size=count)) % clusters
    target = random.integers(bounds[group], bounds[group + 1])
    weight = 1 + random.poisson(np.where(between, 2, 2 * contrast) - 1)
    shuffled = random.permutation(nodes)  # so that the ids say nothing of the groups
    labels = np.array([f"Group {number + 1}" for number in range(clusters)], dtype=object)[groups]
    return Graph.from_edges(shuffled.astype(str), source, target, weight, labels=labels)


def watts_strogatz(nodes: int, neighbours: int, rewiring: float, seed: int) -> Graph:
    import networkx as nx

    if neighbours % 2 or neighbours >= nodes:
        raise InputError(f"neighbours must be even and fewer than the nodes, not {neighbours}.")
    return _from_networkx(nx.watts_strogatz_graph(nodes, neighbours, rewiring, seed))


def erdos_renyi(nodes: int, probability: float, seed: int) -> Graph:
    import networkx as nx

    pairs = nodes * (nodes - 1) // 2
    limits.MAX_EDGES.check(probability * pairs, "Lower the nodes or the probability.")
    return _from_networkx(nx.fast_gnp_random_graph(nodes, probability, seed))


def barabasi_albert(nodes: int, links: int, seed: int) -> Graph:
    import networkx as nx

    if links >= nodes:
        raise InputError(f"links must be fewer than the nodes, not {links}.")
    return _from_networkx(nx.barabasi_albert_graph(nodes, links, seed))
