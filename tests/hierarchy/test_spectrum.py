import networkx as nx
import numpy as np
import pytest
from scipy import linalg
from scipy.cluster import hierarchy

import engine
from engine.hierarchy import curves_by_method, eigen, paper_curves, ward
from engine.hierarchy.coarse import CoarseGraph
from engine.hierarchy.kmeans import lloyd, seeding_order
from engine.hierarchy.laplacian import Laplacian
from engine.hierarchy.settings import COMPARED, MEASURES, TREE_METHODS
from engine.hierarchy.study import scale_free


def barbell(bridge, cliques=2):
    network = nx.disjoint_union_all([nx.complete_graph(40)] * cliques)
    network.add_edges_from(((40 * clique, 40 * clique + 41) for clique in range(cliques - 1)), weight=bridge)
    return network


HARD = {
    "path": (nx.path_graph(300), 0),
    "ring": (nx.cycle_graph(300), 0),
    "star": (nx.star_graph(200), 0),
    "wheel": (nx.wheel_graph(500), 0),
    "complete": (nx.complete_graph(60), 0),
    "hypercube": (nx.hypercube_graph(7), 0),
    "barbell": (barbell(1e-6), 0),
    "chain of cliques": (barbell(1e-6, cliques=5), 0),
    "heavy-tailed expander": (nx.barabasi_albert_graph(300, 2, seed=1), 8),
    "heavy-tailed lattice": (nx.grid_2d_graph(17, 17), 5),
    "heavy-tailed path": (nx.path_graph(200), 3),
}


def dense_spectrum(graph, groups):
    """λ₂, λ₃, ... as squared singular values of the incidence matrix, which keeps the digits of tiny ones."""
    source, target, weight = graph.edges
    scaled = np.eye(groups.max() + 1)[groups] / np.sqrt(np.bincount(groups))
    incidence = np.sqrt(weight)[:, None] * (scaled[source] - scaled[target])
    return linalg.svdvals(incidence)[: groups.max()][::-1] ** 2


@pytest.mark.parametrize("name", HARD)
@pytest.mark.parametrize("method", TREE_METHODS)
def test_eigenvalues_agree_with_a_dense_solver(build, name, method):
    graph = build(*HARD[name])
    tree = engine.coarsen(graph, method)
    for size, lambda_2, lambda_max, _ in tree.spectrum([2, 3, 25, graph.n_nodes]).itertuples(index=False):
        expected = dense_spectrum(graph, tree.groups(size))
        np.testing.assert_allclose([lambda_2, lambda_max], expected[[0, -1]], rtol=1e-6)
        np.testing.assert_allclose(tree.low_spectrum(size), expected[:10], rtol=1e-6)


@pytest.mark.parametrize("name", HARD)
def test_eigenvalues_agree_where_the_diagonal_is_tried_first_as_on_a_large_graph(build, monkeypatch, name):
    monkeypatch.setattr(eigen, "MIN_ENTRIES_FOR_DIAGONAL", 0)
    graph = build(*HARD[name])
    laplacian, expected = Laplacian(CoarseGraph.of(graph.adjacency)), dense_spectrum(graph, np.arange(graph.n_nodes))
    for count in (1, 10):
        np.testing.assert_allclose(eigen.lowest(laplacian, count)[0], expected[:count], rtol=1e-6)
    assert eigen.highest(laplacian) == pytest.approx(expected[-1], rel=1e-6)


def test_a_long_path_has_its_known_eigenvalues(build):
    size = 10_000
    found = engine.coarsen(build(nx.path_graph(size)), "spectral").spectrum([size]).iloc[0]
    expected = 4 * np.sin(np.pi * np.array([1, size - 1]) / (2 * size)) ** 2
    np.testing.assert_allclose(found[["lambda_2", "lambda_max"]], expected, rtol=1e-6)


def test_a_bridge_too_weak_to_resolve_is_refused(build):
    with pytest.raises(engine.InputError, match="orders of magnitude"):
        engine.coarsen(build(barbell(1e-30))).spectrum([80])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", TREE_METHODS)
@pytest.mark.parametrize("low_eigenvalues", [1, 6])
@pytest.mark.parametrize("seed", range(6))
def test_weights_of_any_range_give_a_tree_and_eigenvalues_or_a_refusal(karate, method, low_eigenvalues, seed):
    random = np.random.default_rng(seed)
    exponents = random.uniform(-300, 300, karate.n_edges) if seed % 2 else random.choice([-300, 0, 300], karate.n_edges)
    graph = engine.Graph.from_edges(karate.ids, *karate.edges[:2], 10.0**exponents)
    tree = engine.coarsen(graph, method, low_eigenvalues=low_eigenvalues)
    assert hierarchy.is_valid_linkage(tree.merges) and np.isfinite(tree.merges).all()
    for size in (2, 5, 34):
        try:
            assert np.isfinite(tree.spectrum([size]).to_numpy()).all()
        except engine.InputError as refusal:
            assert "orders of magnitude" in str(refusal)


def test_the_spectral_hierarchy_cuts_a_bridge_too_weak_to_resolve(build):
    groups = engine.coarsen(build(barbell(1e-300)), "spectral").groups(2)
    assert groups.tolist() == [0] * 40 + [1] * 40


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_eigenvalues_scale_with_the_weights(karate, unit):
    scaled = engine.coarsen(engine.Graph.from_scipy(karate.adjacency * unit), "spectral").spectrum([34, 9])
    np.testing.assert_allclose(scaled.lambda_2 / unit, engine.coarsen(karate, "spectral").spectrum([34, 9]).lambda_2)


@pytest.mark.parametrize("method", TREE_METHODS)
def test_merging_only_raises_lambda_2_and_lowers_lambda_max(karate, method):
    curve = engine.coarsen(karate, method).spectrum(range(34, 1, -1))
    assert (np.diff(curve.lambda_2) > -1e-9).all()
    assert (np.diff(curve.lambda_max) < 1e-9).all()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", ["watts_strogatz", "erdos_renyi", "barabasi_albert"])
def test_the_spectral_hierarchy_keeps_both_ends(family, seed):
    curves = engine.coarsen(engine.example_graph(family, nodes=1000, seed=seed), "spectral").curves([200, 100])
    assert (curves[["lambda_2_error", "lambda_max_error"]].abs().max(axis=1) < [0.02, 0.05]).all()


def test_more_low_eigenvalues_are_kept_on_request():
    graph = engine.example_graph("erdos_renyi", nodes=400)

    def worst_error(low_eigenvalues):
        tree = engine.coarsen(graph, "spectral", low_eigenvalues=low_eigenvalues)
        return (tree.low_spectrum(60, 8) / tree.low_spectrum(400, 8) - 1).max()

    assert worst_error(8) < min(0.05, worst_error(1) / 2)


def test_a_block_gets_scipys_ward_linkage():
    points = np.random.default_rng(0).normal(size=(300, 3))
    np.testing.assert_allclose(ward.ward(points), hierarchy.linkage(points, "ward"))
    assert hierarchy.is_valid_linkage(ward.ward(points.round()))  # full of ties


def test_ward_in_blocks_is_nearly_as_tight_as_exact_ward(monkeypatch):
    points = np.vstack([np.random.default_rng(0).standard_t(3, (1500, 2)), np.zeros((500, 2))])
    monkeypatch.setattr(ward, "BLOCK", 200)
    blocked, exact = ward.ward(points), hierarchy.linkage(points, "ward")
    assert hierarchy.is_valid_linkage(blocked) and hierarchy.is_monotonic(blocked)
    assert (blocked[:-200, 2] ** 2).sum() < 1.2 * (exact[:-200, 2] ** 2).sum()


@pytest.mark.parametrize("keep", MEASURES)
@pytest.mark.parametrize("method", TREE_METHODS)
def test_the_smallest_size_is_the_first_within_tolerance(karate, method, keep):
    tree = engine.coarsen(karate, method)
    curves = tree.curves(range(2, 35))
    assert tree.smallest(keep, 10) == curves["size"][curves[f"{keep}_error"].abs() <= 0.1].min()


def test_the_spectral_methods_beat_hccg_which_beats_random_merging():
    tree = engine.coarsen(engine.example_graph("watts_strogatz", nodes=400))
    curves = curves_by_method(tree, [80, 400]).pivot(index="size", columns="method", values="lambda_2_error")
    assert set(curves) == set(COMPARED)
    assert (curves.loc[400] == 0).all()
    assert curves.loc[80, ["spectral", "kmeans"]].max() < 0.05 < curves.hccg[80] < curves.random[80]


def test_kmeans_gives_exactly_k_groups_even_among_copies():
    points = np.repeat([[0.0], [1.0], [5.0]], 10, axis=0)
    order = seeding_order(points, seed=0)
    assert lloyd(points, order[:3]).tolist() == [0] * 10 + [1] * 10 + [2] * 10
    assert [len(set(lloyd(points, order[:size]))) for size in (2, 7, 30)] == [2, 7, 30]


def test_the_papers_finding_that_hccg_holds_to_sixty_percent_on_dense_random_graphs():
    curves = paper_curves("erdos_renyi", nodes=200).set_index(["case", "measure", "share"]).sort_index()
    errors = curves.loc["p = 0.2", "lambda_2_error"]
    assert errors["mean"][1.0] == 0
    assert errors["mean"][0.6] < 0.1 < errors["mean"][0.1]
    assert errors["std"][0.1] > 0


def test_a_lower_exponent_gives_larger_hubs_at_the_same_density():
    steep, flat = scale_free(1000, 2.0, seed=0), scale_free(1000, 3.0, seed=0)
    assert steep.n_edges == flat.n_edges == 5000
    assert steep.degrees.max() > 2 * flat.degrees.max()
