import numpy as np
import pytest

import engine
from engine.evidence.experiments import EXPERIMENTS
from engine.evidence.shuffle import shuffled
from tests.graphs import planted, with_pieces


def test_k_is_chosen_right_nine_times_in_ten():
    right = []
    for seed, k in enumerate([2, 3, 4, 5, 6, 7, 8, 10, 13, 19]):
        sizes = np.random.default_rng(seed).integers(20, 60, k)
        result = engine.cluster(planted(sizes, 0.4, 0.12 / k, seed), epochs=0)
        right.append(result.k == k)
        assert result.k_evidence.set_index("k")["evidence"].idxmax() == result.k
    assert sum(right) >= 9


def test_a_random_graph_is_called_no_better_than_its_shuffles():
    result = engine.cluster(engine.example_graph("erdos_renyi", nodes=200), epochs=5)
    assert any("shuffle" in note for note in result.notes)
    assert "no better" in engine.shuffle_test(result).verdict


@pytest.mark.parametrize("method", ["ceegcn", "leiden"])
def test_planted_clusters_beat_their_shuffles(method):
    assert engine.shuffle_test(engine.cluster(planted([30, 30, 30]), 3, method, epochs=5)).is_better


def test_a_shuffle_keeps_degrees_and_weights_but_not_edges():
    graph = planted([30, 30])
    mixed = shuffled(graph, 0)
    assert (mixed.degrees == graph.degrees).all()
    assert sorted(mixed.edges.weight) == sorted(graph.edges.weight)
    assert (mixed.adjacency * graph.adjacency).nnz < graph.adjacency.nnz / 2


def test_clear_clusters_are_stable_and_arbitrary_ones_are_not():
    clear = engine.stability(with_pieces(planted([30, 25]), 1, 1), 3, k=2, epochs=3)
    assert clear.agreement == 1
    assert clear.nodes["cluster"].tolist() == [0] * 30 + [1] * 25 + [2, 2, -1]
    arbitrary = engine.stability(planted([120], inside=0.1), 4, method="leiden")
    assert arbitrary.agreement < 0.6
    assert arbitrary.nodes["agreement"].between(0.25, 1).all()
    assert arbitrary.nodes["agreement"].mean() < 0.9


def test_the_consensus_is_at_least_as_good_as_the_average_seed():
    graph = planted([60] * 4, 0.16, 0.05)
    alone = engine.compare(graph, {"one": {"method": "leiden"}}, 9).runs["ami"].mean()
    assert engine.stability(graph, 9, method="leiden").scores["ami"] >= alone


def test_a_comparison_names_the_leader():
    contenders = {"Wrong K": {"k": 2, "method": "spectral"}, "Leiden": {"method": "leiden"}}
    comparison = engine.compare(planted([20] * 4), contenders, 2)
    assert comparison.runs["seed"].tolist() == [0, 1, 0, 1]
    assert comparison.verdict.startswith("Leiden leads Wrong K on AMI")


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_every_variant_of_an_experiment_runs(name):
    runs = engine.experiment(planted([25, 25]), name, 1, k=2, epochs=3).runs
    assert runs["name"].tolist() == list(EXPERIMENTS[name].variants)
    assert runs["ami"].min() > 0.5


def test_noisy_edges_get_less_attention_in_every_degree_group():
    table = engine.attention_on_noise(planted([40, 90], outside=0.01), k=2)
    assert len(table) >= 2
    assert (table["noisy"] < 0.7 * table["clean"]).all()
