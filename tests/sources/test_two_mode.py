import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from engine import Graph, InputError, Question, read_graph
from engine.core import limits

COUNTS = np.array([[2, 0, 1], [1, 1, 0], [0, 3, 0], [0, 0, 1]])


@pytest.fixture(params=["pairs", "named matrix", "npz"])
def path(request, write, tmp_path):
    if request.param == "npz":
        sparse.save_npz(tmp_path / "m.npz", sparse.csr_array(COUNTS))
        return tmp_path / "m.npz"
    if request.param == "named matrix":
        return write(pd.DataFrame(COUNTS, list("abcd"), list("pqr")).to_csv())
    user, film = COUNTS.nonzero()
    return write(pd.DataFrame({"user": user, "film": film, "count": COUNTS[user, film]}).to_csv(index=False))


def test_both_sides_are_kept_or_one_is_linked_through_the_other(path):
    both = read_graph(path, two_mode="both")
    assert (both.n_nodes, both.edges.weight.sum(), both.labels) == (7, COUNTS.sum(), None)
    assert sorted(both.attributes["side"].value_counts()) == [3, 4]
    for mode, product in {"source": COUNTS @ COUNTS.T, "target": COUNTS.T @ COUNTS}.items():
        assert (read_graph(path, two_mode=mode).adjacency == product - np.diag(product.diagonal())).all()


def test_a_matrix_that_is_not_square_is_asked_about(write):
    with pytest.raises(Question, match="different things"):
        read_graph(write("1,0,1\n0,1,1\n1,1,0\n0,0,1\n"))


def test_a_node_table_joins_the_side_that_it_names(write):
    graph = read_graph(write("user_id,film_id\n1,1\n1,2\n2,2\n"), write("film_id,genre\n1,war\n2,noir\n", "films.csv"))
    labels = dict(zip(graph.ids, graph.labels, strict=True))
    assert labels == {"film 1": "war", "film 2": "noir", "user 1": None, "user 2": None}


def test_a_graph_that_marks_its_sides_is_projected_and_the_side_is_no_label():
    network = nx.davis_southern_women_graph()
    nx.set_node_attributes(network, dict(network.nodes(data="bipartite")), "group")
    assert Graph.from_networkx(network).labels is None
    expected = nx.bipartite.weighted_projected_graph(network, network.graph["top"])
    assert Graph.from_networkx(network, two_mode="source").edges.weight.sum() == expected.size("weight")


def test_a_projection_past_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits.MAX_EDGES, "count", 20)
    with pytest.raises(InputError, match="Keep both"):
        read_graph(write("user,item\n" + "".join(f"{user},x\n" for user in range(10))), two_mode="source")
