import networkx as nx
import numpy as np
import pytest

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
    assert palette.colours_following(after, before) == (1, 0, 2)
    assert len(set(palette.COLOURS)) == 40
