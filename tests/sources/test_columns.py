"""Which columns are taken for the ends, the weight, the id and the label: on evidence, or not at all."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from engine import Graph, Question, read_graph

PATH = {"a b": 2, "b c": 3}


@pytest.mark.parametrize(
    "text",
    [
        "gene1,gene2,source,score\na,b,lab,2\nb,c,paper,3\n",
        "start_time,end_time,start_station,end_station,count\n1,2,a,b,2\n3,4,b,c,3\n",
        "day,boss,worker,emails\n2024-01-31,a,b,2\n2024-02-01,b,c,3\n",
        "from,to,n,cor,p.value\na,b,50,2,0.01\nb,c,60,3,0.2\n",
        "source,target,weight,count\na,b,2,7\nb,c,3,8\n",
        "source,target,r,g,b,value\na,b,255,0,0,2\nb,c,0,0,255,3\n",
        "source,target,meeting_id,minutes\na,b,71,2\nb,c,72,3\n",
        "Trade,2024 edition,draft\nseller,buyer,tons\na,b,2\nb,c,3\n",
        "a -> b 2\nb -> c 3\n",
        "3 2\na b 2\nb c 3\n",
        "source,target,share\na,b,200%\nb,c,300 %\n",
        "source,target,paid\na,b,$2\nb,c,$3.00\n",
    ],
)
def test_evidence_decides(write, weights, text):
    assert weights(read_graph(write(text))) == PATH


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        ("from,to,p\na,b,0.01\nb,c,0.2\n", "weight"),
        ("a,b,1999\nb,c,2005\n", "weight"),
        ("from,to,r\na,b,0.5\nb,c,-0.25\n", "negative_weights"),
        ("pupil_id,class_id\n1,1\n2,1\n2,2\n", "two_mode"),
        ("a b c d e\nb c\nc d e\nd e a b\n", "adjacency_list"),
        ("a b c\nb c\nc d e\nd e\n", "adjacency_list"),
        ("Name,Email\nAnn,ann@example.org\nBob,bob@example.org\n", "source"),
    ],
)
def test_doubt_is_asked_about(write, text, setting):
    with pytest.raises(Question) as asked:
        read_graph(write(text))
    assert asked.value.setting == setting
    for answer in list(asked.value.options)[:1]:
        assert read_graph(write(text), **{setting: answer}).n_edges


@pytest.mark.parametrize("seed", range(6))
def test_a_headerless_list_is_questioned_only_when_something_stands_before_its_ends(write, seed):
    random = np.random.default_rng(seed)
    size = int(random.choice([30, 300]))
    pairs = np.array(nx.gnm_random_graph(size, 4 * size, seed).edges)
    weights = random.integers(1, random.choice([4, 40]), len(pairs))
    lines = pd.DataFrame(pairs).assign(weight=weights)
    assert read_graph(write(lines.to_csv(index=False, header=False))).edges.weight.sum() == weights.sum()
    for first in (np.arange(len(pairs)), 20 * (np.arange(len(pairs)) // 3)):  # row numbers, and times
        with pytest.raises(Question, match="ends"):
            read_graph(write(pd.DataFrame(pairs, first).to_csv(header=False)))


def test_names_that_look_like_a_header_may_be_nodes(write):
    assert read_graph(write("user1,user2\nuser2,user3\nuser3,user1\n")).n_edges == 3


def test_the_header_row_and_the_name_column_can_be_given(write, weights):
    nodes = write("Staff,list\nwho,nick\na,Al\nb,Bo\nc,Cy\n", "nodes.csv")
    edges = write("from,to,weight\nx,y,1\nme,you,often\na,b,2\nb,c,3\n")
    graph = read_graph(edges, nodes, header_row=3, labels_header_row=2, name_column="nick")
    assert (weights(graph), list(graph.names), graph.labels) == (PATH, ["Al", "Bo", "Cy"], None)


def test_correlations_take_a_rule_and_a_threshold(write):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 6)), columns=list("abcdef")).corr()
    upper = table.to_numpy()[np.triu_indices(6, 1)]
    for rule, kept in {"drop": upper[upper >= 0.2], "absolute": abs(upper[abs(upper) >= 0.2])}.items():
        settings = {"negative_weights": rule, "min_weight": 0.2}
        for graph in (read_graph(write(table.to_csv()), **settings), Graph.from_pandas(table, **settings)):
            assert graph.edges.weight == pytest.approx(kept)


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("a,b,1\nb,a,2\n", True),
        ("# Directed graph\n1 2\n2 3\n", True),
        ("digraph { a -> b }", True),
        ("digraph { a -> b -> a }", False),
        ("a,b,1\nb,c,2\n", False),
    ],
)
def test_a_lost_direction_gets_a_note(write, text, lost):
    assert any("Direction" in note for note in read_graph(write(text)).notes) == lost


def test_other_libraries_nodes_are_joined_on_their_ids():
    edges = pd.DataFrame({"source": [1, 2], "target": [2, 3]})
    nodes = pd.DataFrame({"id": [3, 2, 1], "group": list("yxx")})
    for table in (nodes, nodes.set_index("id"), nodes.rename(columns={"id": "person"})):
        assert list(Graph.from_pandas(edges, table).labels) == list("xxy")
    assert list(Graph.from_igraph(igraph.Graph.from_networkx(nx.Graph([("b", "a")]))).ids) == ["a", "b"]
