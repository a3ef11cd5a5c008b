import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

import engine
from engine.cli import main
from engine.hierarchy.exports import FILES
from engine.hierarchy.merges import newick
from engine.hierarchy.outline import MAX_BRANCHES, outline
from engine.hierarchy.settings import TREE_METHODS


@pytest.fixture
def pieces(build):
    return build(nx.disjoint_union_all([nx.path_graph(2), nx.empty_graph(1), nx.cycle_graph(6)]))


def chain(leaves):
    steps = np.arange(1, leaves)
    return np.column_stack([steps, np.where(steps > 1, leaves + steps - 2, 0), steps, steps + 1]).astype(float)


@pytest.mark.parametrize("method", TREE_METHODS)
def test_every_cut_has_the_size_asked_and_nests_in_the_next(build, method):
    tree = engine.coarsen(build(nx.complete_bipartite_graph(8, 12)), method)  # nothing but ties
    assert hierarchy.is_valid_linkage(tree.merges)
    for size in range(1, 20):
        assert set(tree.groups(size)) == set(range(size))
        assert len(set(zip(tree.groups(size), tree.groups(size + 1), strict=True))) == size + 1


@pytest.mark.parametrize("method", TREE_METHODS)
def test_one_component_is_coarsened_and_the_rest_are_group_minus_one(pieces, method):
    tree = engine.coarsen(pieces, method)
    assert tree.groups(6).tolist() == [-1, -1, -1, 0, 1, 2, 3, 4, 5]
    assert "3 components" in tree.notes[0]
    np.testing.assert_allclose(tree.spectrum([6]).iloc[0], [6, 1, 4, 0.25])
    pair = engine.coarsen(pieces, method, component=1)
    assert pair.groups(1).tolist() == [0, 0] + [-1] * 7
    np.testing.assert_allclose(pair.spectrum().iloc[0], [2, 2, 2, 1])


@pytest.mark.parametrize(
    ("ask", "reason"),
    [
        (lambda graph: engine.coarsen(graph).spectrum([1]), "no λ₂"),
        (lambda graph: engine.coarsen(graph).groups(9), "from 1 to 6.*3 components"),
        (lambda graph: engine.coarsen(graph).groups(2.5), "whole number"),
        (lambda graph: engine.coarsen(graph).smallest("R"), "one of lambda_2"),
        (lambda graph: engine.coarsen(graph, component=2), "up to 1"),
        (lambda graph: engine.coarsen(graph, "ward"), "one of hccg"),
        (lambda graph: engine.coarsen(graph, linkge="single"), "Did you mean linkage"),
        (lambda graph: engine.coarsen(engine.Graph.from_scipy(np.zeros((3, 3)))), "no edges"),
    ],
)
def test_what_has_no_answer_gets_a_reason(pieces, ask, reason):
    with pytest.raises(engine.InputError, match=reason):
        ask(pieces)


def test_the_exported_weights_have_the_reported_spectrum(karate):
    tree = engine.coarsen(karate)
    edges, directed = tree.coarse_graph(9).edges, np.zeros((9, 9))
    directed[edges.source, edges.target] = edges.source_to_target
    directed[edges.target, edges.source] = edges.target_to_source
    values = np.sort(np.linalg.eigvals(np.diag(directed.sum(axis=1)) - directed).real)
    np.testing.assert_allclose(values[1:], tree.low_spectrum(9))


def test_connected_groups_are_counted_as_networkx_counts_them(karate):
    tree, network = engine.coarsen(karate), nx.karate_club_graph()
    for size in (1, 8, 20, 34):
        members = [np.flatnonzero(tree.groups(size) == group) for group in range(size)]
        assert tree.connected_groups(size) == sum(nx.is_connected(network.subgraph(nodes)) for nodes in members)


def test_newick_quotes_names_and_survives_a_deep_tree():
    assert newick(chain(3), np.array(["a b", "it's", "(x);"])) == "('(x);':2,('it''s':1,'a b':1):1);\n"
    assert newick(chain(5000), np.arange(5000).astype(str)).count("(") == 4999


def test_the_outline_puts_each_group_in_one_run_under_one_age(karate):
    tree = engine.coarsen(karate)
    layout = outline(tree.merges)
    assert layout.merges.tolist() == list(range(33))
    for size in (1, 5, 34):
        groups = tree.groups(size)[layout.leaves]
        assert np.count_nonzero(np.diff(groups)) == size - 1
        np.testing.assert_array_equal(pd.factorize(groups)[0], pd.factorize(layout.ages(size))[0])


def test_the_outline_of_a_long_chain_stays_small():
    layout = outline(chain(20_000))
    assert len(layout.merges) < MAX_BRANCHES
    assert layout.merges[-1] == 19_998


def test_what_the_page_does_with_a_tree_loads_no_numba():
    script = "import sys, dashboard.views.hierarchy.tabs; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.fixture
def edge_list(tmp_path, karate):
    pd.DataFrame(karate.edges._asdict()).to_csv(path := tmp_path / "edges.csv", index=False)
    return path


def test_the_command_writes_what_python_gives(edge_list, karate, tmp_path, capsys):
    out = tmp_path / "out"
    assert main(["coarsen", str(edge_list), "--method", "spectral", "--percent", "2", "--out", str(out)]) == 0
    tree = engine.coarsen(karate, "spectral")
    size = tree.smallest(percent=2)
    assert f"34 nodes in {size} groups" in capsys.readouterr().out
    assert {path.name for path in out.iterdir()} == set(FILES)
    np.testing.assert_array_equal(pd.read_csv(out / "membership.csv").group, tree.groups(size))
    pd.testing.assert_frame_equal(
        pd.read_csv(out / "coarse_graph.csv"), tree.coarse_graph(size).edges, check_dtype=False
    )
    pd.testing.assert_frame_equal(pd.read_csv(out / "curves.csv"), tree.curves())
    assert (out / "tree.nwk").read_text() == tree.newick()


def test_the_command_refuses_without_writing_or_overwriting(edge_list, tmp_path, capsys):
    assert main(["coarsen", str(edge_list), "--size", "99", "--out", str(tmp_path / "out")]) == 1
    assert "from 1 to 34" in capsys.readouterr().err
    edges = edge_list.rename(tmp_path / "coarse_graph.csv")
    assert main(["coarsen", str(edges), "--out", str(tmp_path)]) == 1
    assert list(tmp_path.iterdir()) == [edges]
