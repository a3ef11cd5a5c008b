import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, add_noise, example_graph
from engine.sources import from_recipe
from engine.sources.builtin.examples import EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_recipe_rebuilds_its_graph(name):
    sized = {} if name in ("karate", "les_miserables") else {"nodes": 60, "seed": 3}
    graph = add_noise(example_graph(name, **sized), 0.1, seed=5)
    assert from_recipe(json.loads(json.dumps(graph.recipe))).fingerprint == graph.fingerprint
    assert pickle.loads(pickle.dumps(graph)).fingerprint == graph.fingerprint


@pytest.mark.parametrize(
    "recipe",
    [
        None,
        {"example": ["karate"]},
        {"example": "karate", "file": "x"},
        {"example": "karate", "settings": {"nodes": 5}},
        {"example": "karate", "noise": -1},
        {"example": "planted", "settings": {"nodes": 2_000_000, "degree": 1_000}},
        {"example": "erdos_renyi", "settings": {"nodes": 200_000}},
    ],
)
def test_bad_recipes_are_refused(recipe):
    with pytest.raises(InputError):
        from_recipe(recipe)


def test_simulated_traffic_is_dense_with_unequal_ports_that_mostly_meet_their_own():
    graph = example_graph("vessels")
    sizes = np.unique(graph.labels, return_counts=True)[1]
    source, target, weight = graph.edges
    assert (graph.n_nodes, len(sizes)) == (800, 4)
    assert sizes.max() > 5 * sizes.min()
    assert 0.35 < graph.n_edges / (800 * 799 / 2) < 0.45
    assert 0.6 < np.average(graph.labels[source] == graph.labels[target], weights=weight) < 0.9


def test_planted_edges_have_the_mixing_and_contrast_asked_for():
    graph = example_graph("planted", nodes=5_000, mixing=0.2, contrast=3)
    source, target, weight = graph.edges
    within = graph.labels[source] == graph.labels[target]
    assert (within.mean(), weight[within].mean() / weight[~within].mean()) == pytest.approx((0.8, 3), rel=0.05)


@given(st.floats(0.05, 1), st.integers(0, 99))
def test_noise_adds_marked_edges_and_leaves_the_rest(weights, rate, seed):
    clean = example_graph("karate")
    noisy = add_noise(clean, rate, seed)
    assert noisy.planted_noise.sum() == noisy.n_edges - clean.n_edges == round(rate * clean.n_edges)
    assert [pair not in weights(clean) for pair in weights(noisy)] == list(noisy.planted_noise)
    assert set(noisy.edges.weight) == set(clean.edges.weight)
    assert add_noise(noisy, 0).fingerprint == clean.fingerprint
