"""Each lesson shows what it claims, on the graph and with the settings of its own link."""

import numpy as np
import pytest

import engine
from dashboard.frame.lessons import all_lessons
from dashboard.frame.links import recipe_of
from engine import explain
from engine.hierarchy import synchronise


def opened(name):
    link = all_lessons()[name].link
    return engine.from_recipe(recipe_of(link)), int(link.get("run.k", 0)), link


def test_every_lesson_is_checked_here():
    assert {f"test_{name}" for name in all_lessons()} <= set(globals())


def test_alpha():
    graph, k, _ = opened("alpha")
    result = engine.cluster(graph, k)
    node = explain.typical_nodes(result, 1, 24)
    tables = [engine.attention_table(result, node, head=1, alpha=alpha) for alpha in (1, 1.3, 2)]
    none, some, most = ((table["attention"] == 0).to_numpy() for table in tables)
    foreign = result.clusters[tables[0]["neighbour"]] != result.clusters[node]
    assert tables[0]["score"].equals(tables[2]["score"])
    assert 0 == none.sum() < some.sum() < most.sum()
    assert some[foreign].mean() > some[~foreign].mean() + 0.5


def test_epsilon():
    graph, k, _ = opened("epsilon")
    dense, far = (engine.contract(graph, k, epsilon=epsilon) for epsilon in (1, 0))
    assert [len(set(graph.labels[found.cores])) for found in (dense, far)] == [2, 4]
    assert graph.strengths[dense.cores].mean() > graph.strengths.mean() > graph.strengths[far.cores].mean()
    assert far.core_spread > 1.3 * dense.core_spread


def test_contraction():
    graph, k, link = opened("contraction")
    whole, quarter = (engine.cluster(graph, k, keep=keep) for keep in (float(link["contraction.keep"]), 0.25))
    assert (whole.contraction.edges_kept, quarter.contraction.edges_kept < 0.2) == (1, True)
    assert quarter.scores["ami"] == pytest.approx(whole.scores["ami"], abs=0.05)


def test_noise():
    graph, k, _ = opened("noise")
    planted = graph.planted_noise
    assert planted.mean() == pytest.approx(1 / 6, abs=0.01)
    assert planted[explain.suspect_edges(engine.cluster(graph, k), 50)].mean() > 0.5
    assert planted[np.argsort(graph.edges.weight, kind="stable")[:100]].mean() < 0.3


def test_accuracy():
    graph, k, _ = opened("accuracy")
    one, four = (engine.cluster(graph, clusters).scores for clusters in (k, 4))
    assert one["acc"] == one["one_cluster_acc"] > 0.5
    assert one["ami"] == one["ari"] == 0
    assert min(four["ami"], four["ari"]) > 0.3


def test_synchronisation():
    graph, _, link = opened("synchronisation")
    size, growth, lead = int(link["size.size"]), {}, {}
    for method in ("hccg", "spectral"):
        tree = engine.coarsen(graph, method)
        original, coarse = tree.spectrum([graph.n_nodes, size])["lambda_2"]
        order = synchronise(tree, size).order
        growth[method], lead[method] = coarse / original, (order["coarse"] - order["original"]).mean()
    assert size == graph.n_nodes / 10
    assert growth["hccg"] > 2 > 1.05 > growth["spectral"]
    assert lead["hccg"] > 3 * abs(lead["spectral"])
