from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Graph, InputError, example_graph
from engine.core.adjacency import canonical_order
from engine.core.graph import as_graph


@pytest.fixture(scope="module")
def graph():
    edges = pd.DataFrame({"source": ["007", "7"], "target": ["7", "NA"], "weight": [0.5, 3]})
    nodes = {
        "node": ["007", "7", "NA", "lone"],
        "name": list("ABCD"),
        "label": ["x", "x", "y", None],
        "age": [1.5, 2, 3, 4],
    }
    return Graph.from_pandas(edges, pd.DataFrame(nodes))


def test_ids_of_digits_come_first_in_numeric_order():
    ids = np.array(["b", "10", "é", "2", "B", "007", "1.5"], dtype=object)
    assert list(ids[canonical_order(ids)]) == ["2", "10", "007", "1.5", "B", "b", "é"]


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.floats(0.01, 1e6)), min_size=1, max_size=60),
    st.randoms(),
)
def test_row_order_changes_no_bit(rows, random):
    first, second = (
        Graph.from_edges(list("cab"), *map(np.array, zip(*order, strict=True)))
        for order in (rows, random.sample(rows, len(rows)))
    )
    assert first.fingerprint == second.fingerprint
    total = sum(weight for source, target, weight in rows if source != target)
    assert first.edges.weight.sum() in (pytest.approx(total), pytest.approx(total / 2))


def test_other_libraries_give_the_same_graph_back(graph):
    assert list(graph.attributes) == ["age"]
    assert Graph.from_networkx(graph.to_networkx()).fingerprint == graph.fingerprint
    assert Graph.from_igraph(graph.to_igraph()).fingerprint == graph.fingerprint
    assert Graph.from_pandas(*graph.to_pandas()).fingerprint == graph.fingerprint
    assert (Graph.from_scipy(graph.to_scipy()).adjacency != graph.adjacency).nnz == 0


def test_pyg_keeps_weights_classes_and_features(graph):
    assert "x" not in graph.to_pyg()  # no column is a feature unless chosen
    back = Graph.from_pyg(graph.with_features(np.eye(4)).with_feature_columns(["age"]).to_pyg())
    assert (back.adjacency != graph.adjacency).nnz == 0
    assert list(back.labels) == ["0", "0", "1", None]
    assert (back.features.toarray() == np.c_[np.eye(4), graph.attributes["age"]]).all()


def test_networkx_nodes_that_read_alike_as_text_are_refused():
    with pytest.raises(InputError, match="id of its own"):
        Graph.from_networkx(nx.Graph([(1, "1")]))


def test_any_library_s_graph_is_taken():
    graph = example_graph("karate")
    matrix = graph.to_scipy()
    others = graph.to_networkx(), graph.to_igraph(), graph.to_pandas()[0], graph.to_pyg(), matrix, matrix.toarray()
    assert as_graph(graph) is graph
    for other in others:
        assert (as_graph(other).adjacency != graph.adjacency).nnz == 0


@pytest.mark.parametrize("other", ["edges.csv", None, [(1, 2)], np.ones(3), np.ones((2, 3)), np.array([["a"]])])
def test_what_is_no_graph_is_refused(other):
    with pytest.raises(InputError, match=r"graph must be|adjacency matrix"):
        as_graph(other)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "a"], [0], [1], [1]), "id of its own"),
        ((["1", 1], [0], [1], [1]), "id of its own"),
        ((["a", "b"], [-1], [0], [1]), "positions"),
        ((["a", "b"], [0], [2], [1]), "positions"),
        ((["a", "b"], [0.5], [1], [1]), "positions"),
        ((["a", "b"], [0], [1], [1, 2]), "one value for each edge"),
    ],
)
def test_from_edges_refuses(arguments, message):
    with pytest.raises(InputError, match=message):
        Graph.from_edges(*arguments)


def test_a_graph_shares_nothing_with_its_caller():
    ids, labels = np.array(["a", "b"], dtype=object), np.array(["x", "y"], dtype=object)
    weight, numbers, noise = np.array([1.0]), np.ones((2, 1), np.float32), np.array([False])
    parts = {"labels": labels, "features": numbers, "attributes": pd.DataFrame(numbers, copy=False)}
    graph = Graph.from_edges(ids, [0], [1], weight, planted_noise=noise, **parts)
    before = replace(graph).fingerprint
    ids[0] = labels[0] = "z"
    weight[0] = numbers[0] = noise[0] = 9
    assert replace(graph).fingerprint == before


def test_a_notebook_shows_a_graph_with_its_text_escaped():
    shown = Graph.from_edges(["<b>", "c"], [0], [1], [1], title="<i>")._repr_html_()
    assert "&lt;b&gt;" in shown
    assert "<i>" not in shown
