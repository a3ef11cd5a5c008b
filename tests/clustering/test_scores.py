import tracemalloc

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from sklearn import metrics

import engine
from engine.core import scores
from engine.drawing import palette
from tests.graphs import planted


def test_modularity_equals_networkx():
    graph, clusters = planted([10, 15, 12]), np.random.default_rng(0).integers(-1, 3, 37)
    groups = [set(graph.ids[clusters == number]) for number in range(-1, 3)]
    assert scores.modularity(graph.adjacency, clusters) == pytest.approx(
        nx.community.modularity(graph.to_networkx(), groups)
    )


def test_accuracy_and_macro_f1_worked_by_hand():
    found = scores.label_scores(np.array([0, 0, 0, 0, 1, 1, 2]), np.array([5, 5, 5, 7, 7, 7, 7]))
    assert found["acc"] == pytest.approx(5 / 7)
    assert found["f1"] == pytest.approx((6 / 7 + 4 / 6 + 0) / 3)
    assert found["one_cluster_acc"] == pytest.approx(4 / 7)
    assert found["one_cluster_f1"] == pytest.approx(8 / 11 / 3)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 9)), min_size=12, max_size=60))
def test_accuracy_and_ami_equal_the_dense_ones(pairs):
    labels, clusters = np.array(pairs).T
    counts, found = scores.contingency(labels, clusters).toarray(), scores.label_scores(labels, clusters)
    assert found["acc"] == counts[optimize.linear_sum_assignment(counts, maximize=True)].sum() / len(pairs)
    assert found["ami"] == pytest.approx(metrics.adjusted_mutual_info_score(labels, clusters), abs=1e-9)
    assert len(set(scores.matches(labels, clusters).values())) == min(counts.shape)


def test_twenty_thousand_labels_need_no_dense_table():
    labels = np.arange(40_000) // 2
    clusters = np.r_[labels[:20_000], np.roll(labels[20_000:], 1)]  # half are right, and half share one node of two
    tracemalloc.start()
    found, peak = scores.label_scores(labels, clusters), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found["acc"] == 0.75 and found["ami"] == pytest.approx(0.5, abs=0.01) and peak < 50e6


def test_only_labelled_nodes_are_scored_or_called_mistakes():
    graph = engine.Graph.from_scipy(np.eye(5, k=1), labels=["a", "a", None, "b", "b"])
    clusters = np.array([1, 1, 1, 0, 1])
    assert scores.score(graph, clusters)["acc"] == 0.75
    assert scores.mistakes(graph, clusters).tolist() == [False, False, False, False, True]


def test_renumbering_follows_the_best_matches():
    assert scores.renumbered(np.array([2, 2, 0, 0, 1]), np.array([4, 4, 7, 7, 7])).tolist() == [4, 4, 7, 7, 8]


def test_clusters_keep_their_colours_when_another_overtakes_them():
    before = engine.cluster(planted([30, 29, 20]), 3, "leiden")
    clusters = before.clusters.copy()
    clusters[:30], clusters[30:59] = 1, 0
    after = type(before)(**vars(before) | {"clusters": clusters})
    assert after.colours_following(before) == (1, 0, 2)
    assert len(set(palette.COLOURS)) == 40
