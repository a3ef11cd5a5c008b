import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.stats import rankdata

import engine
from engine.ceegcn import contraction
from tests.graphs import planted, with_pieces

CPU = torch.device("cpu")


@pytest.mark.parametrize("phi", [0.02, 0.15, 0.9])
def test_importance_equals_the_inverse_in_eq_2(phi):
    weights, cores = planted([20, 25]).adjacency, np.arange(40)  # more cores than one batch holds
    dense = weights.toarray()
    exact = phi * np.linalg.inv(np.eye(45) - (1 - phi) * dense / dense.sum(0))
    assert contraction.importance(weights, cores, phi, CPU) == pytest.approx(exact[:, cores].max(1), abs=2e-5)


def test_cores_on_a_path_worked_by_hand():
    path = engine.Graph.from_scipy(np.diag([1, 1, 5, 4, 1, 2], 1)).adjacency  # strengths 1 2 6 9 5 3 2
    assert contraction.choose_cores(path, 3, 1.0, CPU)[0].tolist() == [3, 2, 4]
    cores, spread = contraction.choose_cores(path, 3, 0.0, CPU)
    assert cores.tolist() == [3, 0, 6]
    assert spread == pytest.approx((2.2 + 1.75 + 3.95) / 3)


def test_an_unreachable_node_is_farther_than_any_other():
    weights = with_pieces(planted([30]), 1, 0).adjacency
    assert contraction.choose_cores(weights, 2, 0.0, CPU)[0][1] >= 30


def test_both_shortest_path_kernels_agree():
    weights = with_pieces(planted([30, 30], 0.2, 0.01), 2, 0).adjacency
    torch.testing.assert_close(contraction.relaxation(weights, CPU)(3), contraction.dijkstra(weights, CPU)(3))


def test_long_paths_cost_a_gpu_few_trips_to_the_host(monkeypatch):
    ring = engine.Graph.from_scipy(sparse.diags_array([1.0, 1.0], offsets=[1, 4999], shape=(5000, 5000))).adjacency
    trips, read = [], torch.Tensor.__bool__
    monkeypatch.setattr(torch.Tensor, "__bool__", lambda tensor: trips.append(1) or read(tensor))
    distances_from = contraction.relaxation(ring, CPU)
    assert [distances_from(source).max().item() for source in (0, 7, 900)] == [2500] * 3
    assert len(trips) <= 16


def test_tied_values_share_a_rank():
    values = np.random.default_rng(0).integers(5, size=30)
    assert contraction._ranks(torch.tensor(values)).numpy() + 0.5 == pytest.approx(rankdata(values))


def test_by_default_half_the_nodes_are_kept_up_to_a_bound(monkeypatch):
    graph = planted([40, 40])
    assert engine.contract(graph, 2).kept.sum() == 40
    monkeypatch.setattr("engine.ceegcn.settings.MAX_KEPT", 20)
    assert engine.contract(graph, 2).kept.sum() == 20
    assert engine.contract(graph, 2, keep=0.5).kept.sum() == 40


def test_the_share_and_the_threshold_are_two_ways_to_one_subgraph():
    graph = planted([40, 40])
    by_share = engine.contract(graph, 2, keep=0.3)
    assert by_share.kept.sum() == 24
    assert by_share.kept[by_share.cores].all()
    assert (engine.contract(graph, 2, threshold=by_share.threshold).kept == by_share.kept).all()
    assert by_share.edges_kept == graph.adjacency[by_share.kept][:, by_share.kept].nnz / graph.adjacency.nnz
    assert (engine.cluster(graph, 2, keep=0.3, epochs=1).contraction.kept == by_share.kept).all()
