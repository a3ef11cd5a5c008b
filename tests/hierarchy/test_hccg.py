import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial import distance

import engine
from engine.hierarchy.coarsening import hccg_groups
from engine.hierarchy.jaccard import distance_matrix, neighbour_sets
from engine.hierarchy.limits import MAX_HCCG_NODES
from engine.hierarchy.linkage import LINKAGES, agglomerate
from engine.hierarchy.walkthrough import walk_through

KINDS = ("plain", "closed", "weighted")


def scipy_distances(adjacency, kind):
    rows = adjacency.toarray()
    if kind == "weighted":
        return distance.pdist(rows, lambda a, b: abs(a - b).sum() / np.maximum(a, b).sum())
    return distance.pdist((rows > 0) | (np.eye(len(rows), dtype=bool) & (kind == "closed")), "jaccard")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("links", [3, 20], ids=["sparse", "dense"])
def test_the_tree_is_that_of_pdist_and_linkage(build, kind, linkage, links):
    graph = build(nx.powerlaw_cluster_graph(120, links, 0.4, seed=1), spread=1)
    expected = hierarchy.linkage(scipy_distances(graph.adjacency, kind), linkage)
    merges = engine.coarsen(graph, jaccard=kind, linkage=linkage).merges
    np.testing.assert_allclose(hierarchy.cophenet(merges), hierarchy.cophenet(expected), atol=1e-12)


@given(st.integers(2, 60), st.floats(0, 1), st.integers(0, 99), st.sampled_from(KINDS), st.sampled_from(LINKAGES))
def test_ties_isolated_nodes_and_pieces_merge_as_in_scipy(size, root_density, seed, kind, linkage):
    network = nx.gnp_random_graph(size, root_density**2, seed)
    adjacency = engine.Graph.from_scipy(nx.to_numpy_array(network)).adjacency
    merges = agglomerate(neighbour_sets(adjacency, kind), linkage)
    expected = hierarchy.linkage(distance.squareform(distance_matrix(adjacency, kind)), linkage)
    assert hierarchy.is_valid_linkage(merges)
    assert linkage == "single" or np.array_equal(merges, expected)
    np.testing.assert_allclose(hierarchy.cophenet(merges), hierarchy.cophenet(expected), atol=1e-12)


def test_a_case_worked_by_hand():
    """B and C both see {A, D}. A sees {B, C, D}, and D sees {A, B, C, E}: two of five. F and G share one of three."""
    start, after_one, after_two, *_, end = walk_through()
    assert start.next_pair == (1, 2)
    np.testing.assert_allclose(start.distances[[1, 0, 5, 0], [2, 3, 6, 6]], [0, 3 / 5, 2 / 3, 1])
    assert after_one.names == ["A", "BC", "D", "E", "F", "G"]
    assert (after_one.weights[0, 1], after_one.weights[1, 0]) == (2, 1)
    assert after_two.names == ["AD", "BC", "E", "F", "G"]
    assert after_two.distances[0, 1] == pytest.approx((3 / 4 + 4 / 5) / 2)
    assert (end.names, end.next_pair) == (["ABCDEFG"], ())


@pytest.mark.parametrize("linkage", LINKAGES)
def test_each_step_merges_the_closest_pair(linkage):
    for moment in walk_through(linkage, "closed")[:-1]:
        assert moment.distances[moment.next_pair] == pytest.approx(
            distance.squareform(moment.distances, checks=False).min()
        )


def test_the_default_uses_weights_only_where_they_differ(karate):
    def merges(adjacency, **settings):
        return engine.coarsen(engine.Graph.from_scipy(adjacency), **settings).merges

    assert not np.array_equal(merges(karate.adjacency), merges(karate.adjacency, jaccard="plain"))
    np.testing.assert_array_equal(merges(0.1 * (karate.adjacency > 0)), merges(karate.adjacency, jaccard="plain"))


def test_groups_of_a_disconnected_graph_are_its_cliques(build):
    adjacency = build(nx.disjoint_union_all([nx.complete_graph(size) for size in (5, 8, 6)])).adjacency
    assert hccg_groups(adjacency, 3).tolist() == [0] * 5 + [1] * 8 + [2] * 6


@pytest.mark.parametrize(("size", "hub"), [(MAX_HCCG_NODES + 1, False), (40_000, True)])
def test_past_its_limit_hccg_offers_the_spectral_hierarchy(size, hub):
    later = np.arange(1, size)
    graph = engine.Graph.from_edges(np.arange(size).astype(str), later, 0 * later if hub else later - 1, later)
    with pytest.raises(engine.InputError, match=r"at most .* spectral"):
        engine.coarsen(graph)
