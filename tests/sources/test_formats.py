import gzip
import json

import networkx as nx
import pytest
from scipy import io

from engine import InputError, read_graph
from engine.core.interpret.question import Question

WRITERS = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "pajek": nx.write_pajek,
    "json": lambda network, path: path.write_text(json.dumps(nx.node_link_data(network, edges="links"))),
}


@pytest.mark.parametrize("form", WRITERS)
def test_formats_keep_ids_weights_repeats_and_lone_nodes(tmp_path, write, weights, form):
    network = nx.MultiGraph()
    network.add_nodes_from([("007", {"group": "x"}), ("7", {"group": "y"}), ("Zoë B", {"group": "x"}), "NA"])
    network.add_weighted_edges_from([("007", "7", 2), ("007", "7", 0.5), ("7", "Zoë B", 4)])
    WRITERS[form](network, tmp_path / "graph")
    graph = read_graph(write(gzip.compress((tmp_path / "graph").read_bytes()), "no-telling-name"))
    assert weights(graph) == {"7 007": 2.5, "7 Zoë B": 4}
    assert list(graph.ids) == ["7", "007", "NA", "Zoë B"]
    assert form == "pajek" or list(graph.labels) == ["y", "x", None, "x"]


def test_matrix_market_symmetric_counts_each_edge_once(tmp_path, weights):
    io.mmwrite(tmp_path / "m.mtx", nx.to_scipy_sparse_array(nx.path_graph(3)) * 2, symmetry="symmetric")
    assert weights(read_graph(tmp_path / "m.mtx")) == {"1 2": 2, "2 3": 2}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("g.sif", "a pp b c\nd\n", {"a b": 1, "a c": 1}),
        ("g.net", "*Vertices 3\n*Edges\n1 2 3\n2 3\n", {"1 2": 3, "2 3": 1}),
        ("g.json", '{"nodes":[{"name":"a"},{"name":"b"}],"links":[{"source":1,"target":0,"value":3}]}', {"a b": 3}),
        ("g.cyjs", '{"elements":{"edges":[{"data":{"source":"a","target":"b","weight":2}}]}}', {"a b": 2}),
        (
            "g.graphml",
            '<graphml><key id="w" for="edge" attr.name="Weight" attr.type="double"><default>5</default></key>'
            '<graph edgedefault="directed"><node id="a"/><node id="b"/><edge source="a" target="b"/></graph></graphml>',
            {"a b": 5},
        ),
    ],
)
def test_what_each_format_leaves_unsaid(write, weights, name, text, expected):
    assert weights(read_graph(write(text, name))) == expected


@pytest.mark.parametrize("form", ["graphml", "gml", "json"])
def test_an_edge_without_its_weight_is_not_silently_one(tmp_path, form):
    WRITERS[form](nx.Graph([("a", "b", {"weight": 2.5}), ("b", "c")]), tmp_path / "graph")
    with pytest.raises(Question, match="empty"):
        read_graph(tmp_path / "graph")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_entities_are_not_expanded(write, encoding):
    text = '<?xml version="1.0"?><!DOCTYPE g [<!ENTITY a "b">]><graphml><graph><node id="&a;"/></graph></graphml>'
    with pytest.raises(InputError, match="entities"):
        read_graph(write(text.encode(encoding), "g.graphml"))
