from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import engine
from tests.graphs import planted, with_pieces

RANDOM = np.random.default_rng(0)
FAINT, CLEAR = planted([100] * 3, 0.06, 0.025), planted([100] * 3, 0.12, 0.02)
GROUP = FAINT.labels.astype(int)


def ami(graph, **settings):
    return engine.cluster(graph, 3, **{"epochs": 5} | settings).scores["ami"]


def words(n_columns=3000):
    """Each group is fond of a third of the first 150 words."""
    chance = np.where(np.arange(n_columns) // 50 == GROUP[:, None], 0.15, 0.005)
    return sparse.csr_array(RANDOM.random(chance.shape) < chance)


COLUMNS = pd.DataFrame(
    {
        "height": 150 + 15 * GROUP + RANDOM.normal(0, 4, 300),
        "town": np.where(RANDOM.random(300) < 0.9, GROUP, RANDOM.integers(3, size=300)).astype(str),
        "motto": [" ".join(f"word{word}" for word in row) for row in words(200).tolil().rows],
        "coin": RANDOM.integers(2, size=300),
    }
)


def test_sparse_words_find_what_faint_edges_cannot():
    result = engine.cluster(FAINT.with_features(words()), 3, epochs=5)
    assert result.scores["ami"] > 0.9 > ami(FAINT) + 0.3
    assert result.feature_names == ("a matrix of 3,000 columns",)


@pytest.mark.parametrize("column", ["height", "town", "motto"])
def test_a_chosen_column_of_any_kind_helps_and_is_named(column):
    result = engine.cluster(replace(FAINT, attributes=COLUMNS).with_feature_columns([column]), 3, epochs=5)
    assert result.scores["ami"] > ami(FAINT) + 0.25
    assert result.feature_names == (column,) and f"Features: {column}." in result.notes


def test_columns_are_features_only_when_chosen():
    graph = replace(FAINT, attributes=COLUMNS)
    result = engine.cluster(graph, 3, epochs=5)
    assert result.feature_names == () and (result.clusters == engine.cluster(FAINT, 3, epochs=5).clusters).all()
    assert engine.cluster(graph, 3, epochs=5, use_attributes=True).feature_names == ("height", "coin")


@pytest.mark.parametrize(
    "useless",
    [COLUMNS["coin"], RANDOM.normal(size=(300, 40)), words()[RANDOM.permutation(300)], np.ones(300), GROUP == 0],
    ids=["coin", "noise", "shuffled words", "constant", "tells one group only"],
)
def test_useless_features_cost_next_to_nothing(useless):
    assert ami(CLEAR.with_features(useless)) >= ami(CLEAR) - 0.02


def test_features_place_the_small_pieces():
    graph = with_pieces(CLEAR, 3, 1)
    groups = np.concatenate([GROUP, [0, 0, 1, 1, 2, 2, 0]])
    result = engine.cluster(graph.with_features(np.eye(3)[groups] + RANDOM.normal(0, 0.1, (307, 3))), 3, epochs=5)
    assert result.clusters[300:].tolist() == [*np.repeat(result.clusters[[0, 100, 200]], 2), -1]
    assert result.at(2).k == 2


def test_a_method_that_cannot_use_features_says_so():
    result = engine.cluster(CLEAR.with_features(words()), 3, "leiden")
    assert result.feature_names == () and any("edges alone" in note for note in result.notes)
