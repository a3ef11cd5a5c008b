"""Graph formats as other tools write them. Each file here is made up, and holds the path a - b - c."""

import json

import igraph
import networkx as nx
import numpy as np
import pytest
from scipy import io, sparse

from engine import InputError, Question, read_graph
from engine.sources.files.foreign import FOREIGN

PATH = {"a b": 2, "b c": 1}
NUMBERED = {"1 2": 2, "2 3": 1}
MATRIX = np.array([[0, 2, 0], [2, 0, 1], [0, 1, 0]])
LINKS = [{"source": "a", "target": "b", "weight": 2}, {"source": "b", "target": "c", "weight": 1}]
DIALECTS = {
    "gexf 1.0": '<gexf><graph><attributes class="edge"><attribute id="0" title="weight" type="float"/></attributes>'
    '<edges><edge source="a" target="b"><attvalues><attvalue id="0" value="2"/></attvalues></edge>'
    '<edge source="b" target="c"/></edges></graph></gexf>',
    "gexf nested": '<gexf><graph><nodes><node id="a"><nodes><node id="b"/></nodes></node><node id="c"/></nodes>'
    '<edges><edge source="a" target="b" weight="2"/><edge source="b" target="c"/></edges></graph></gexf>',
    "gml yed": 'Creator "yFiles"\ngraph\n[\nnode\n[\nid 0\nlabel "a"\ngraphics [ x 1.0 fill "#FFCC00" ]\n]\n'
    'node [ id 1 label "b" ] node [ id 2 label "c" ] # a comment ]\n'
    "edge [ source 0 target 1 weight 2.0 ] edge [ source 1 target 2 weight 1e0 ] ]",
    "pajek lists": '*Vertices 3\r\n1 "a"\r\n2 b\r\n3 "c"\r\n*Arcslist\r\n2 1 3\r\n*Edges\r\n1 2 c Blue\r\n',
    "pajek matrix": '*vertices 3\n1 "a"\n2 "b"\n3 "c"\n*matrix\n0 2 0\n2 0 1\n0 1 0\n',
    "dot": '/* x */ strict digraph "my graph" { node [shape=box]; subgraph s { a -> b [weight=2] } "b" -> { c } }',
    "gdf": "nodedef> name VARCHAR, label VARCHAR\n'a','A, the first'\nb,\"B\"\nc,C\n"
    "edgedef>node1 VARCHAR,node2 VARCHAR,weight DOUBLE default 1\na,b,2.0\n'b',c\n",
    "dl full": "DL\nN=3\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nROW LABELS:\na\nb\nc\nCOLUMN LABELS:\na\nb\nc\n"
    "DATA:\n0 2 0\n2 0 1\n0 1 0\n",
    "dl half": "dl n = 3, format = lowerhalf, diagonal = absent\nlabels:\na,b,c\ndata:\n2\n0 1\n",
    "dl embedded": "dl n=3 format=edgelist1\nlabels embedded:\ndata:\na b 2\nb c\n",
    "dl embedded matrix": "dl n=3 labels embedded\ndata:\na b c\na 0 2 0\nb 2 0 1\nc 0 1 0\n",
    "vna": '*node data\nID, age\n"a", 3\n*Tie data\nFROM TO strength\n"a" "b" 2\nb c 1\n',
    "lgl": "# a\nb 2\n# b\nc\n",
    "jgf": json.dumps({"graph": {"nodes": {node: {"label": node} for node in "abc"}, "edges": LINKS}}),
    "records": json.dumps(LINKS),
    "json lines": "\n".join(map(json.dumps, LINKS)),
    "adjacency json": json.dumps(nx.adjacency_data(nx.Graph([("a", "b", {"weight": 2}), ("b", "c", {"weight": 1})]))),
    "cytoscape": json.dumps([{"group": "edges", "data": link} for link in LINKS]),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects_are_known_by_their_content(write, weights, dialect):
    assert weights(read_graph(write(DIALECTS[dialect], "graph"))) == PATH


def test_what_libraries_write(tmp_path, weights):
    network = nx.Graph([("a", "b"), ("b", "c"), ("b", "d")])
    nx.write_adjlist(network, tmp_path / "lists")
    igraph.Graph.TupleList(network.edges).write_lgl(str(tmp_path / "g.lgl"), weights=None)
    for name in ("lists", "g.lgl"):
        assert weights(read_graph(tmp_path / name)) == {"a b": 1, "b c": 1, "b d": 1}


def test_binary_matrices(tmp_path, weights):
    csr = sparse.csr_array(MATRIX)
    np.save(tmp_path / "dense.npy", MATRIX)
    sparse.save_npz(tmp_path / "coo.npz", csr.tocoo())
    parts = {f"adj_{part}": getattr(csr, part) for part in ("data", "indices", "indptr", "shape")}
    np.savez(tmp_path / "parts.npz", **parts, labels=[0, 0, 1], more=np.array([{}]))
    for name in ("dense.npy", "coo.npz", "parts.npz"):
        assert weights(read_graph(tmp_path / name)) == {"0 1": 2, "1 2": 1}
    assert list(read_graph(tmp_path / "parts.npz").labels) == ["0", "0", "1"]
    io.savemat(tmp_path / "suite.mat", {"Problem": {"A": csr.astype(float), "title": "made up"}})
    assert weights(read_graph(tmp_path / "suite.mat")) == NUMBERED


def test_a_sparse_matrix_with_wild_indices_is_refused(tmp_path):
    np.savez(tmp_path / "m.npz", format="csr", shape=[2, 2], data=[1.0], indices=[10**6], indptr=[0, 1, 1])
    with pytest.raises(InputError, match="damaged"):
        read_graph(tmp_path / "m.npz")


def test_one_of_several_graphs_in_a_file_is_asked_for(tmp_path, write, weights):
    io.savemat(tmp_path / "two.mat", {"work": MATRIX, "play": np.ones((3, 3))})
    dl = write("dl n=3 nm=2\nlevel labels:\nplay work\ndata:\n" + "1 1 1\n" * 3 + "0 2 0\n2 0 1\n0 1 0\n", "two.dl")
    for path in (tmp_path / "two.mat", dl):
        with pytest.raises(Question) as asked:
            read_graph(path)
        assert (asked.value.setting, set(asked.value.options)) == ("layer", {"work", "play"})
        assert weights(read_graph(path, layer="work")) == NUMBERED


def test_xml_is_read_in_the_encoding_that_it_declares(write):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?><graphml><graph><edge source="é" target="b"/></graph></graphml>'
    assert list(read_graph(write(text.encode("latin-1"), "g.graphml")).ids) == ["b", "é"]


def test_dot_clusters_are_labels(write):
    graph = read_graph(write('graph { subgraph cluster_x { a b } subgraph cluster_y { c [label="Cé"] } a -- b -- c }'))
    assert (list(graph.labels), list(graph.names)) == (["cluster_x", "cluster_x", "cluster_y"], ["a", "b", "Cé"])


@pytest.mark.parametrize(
    ("content", "what"),
    [
        ("c made up\np edge 3 2\ne 1 2\ne 2 3\n", "DIMACS"),
        ("LEDA.GRAPH\nstring\nint\n-2\n", "LEDA"),
        ('(tlp "2.3"\n(nodes 0 1)\n', "Tulip"),
        ('<?xml version="1.0"?><graph xmlns="http://www.cs.rpi.edu/XGMML"/>', "XGMML"),
        ("graph TD\n  A --> B\n", "Mermaid"),
        ("<http://a> <http://knows> <http://b> .\n", "RDF"),
        (b"\x80\x04\x95\0\0", "pickle"),
        (
            "Dear Ann,\n\nHere is the data that you asked for last week.\nI hope it is of use.\n\nBest wishes\nBob\n",
            "text",
        ),
        ("Error 403, Forbidden\n", "text"),
        ("5 6\n2 3 4 5\n1 3\n1 2 4\n1 3\n1\n", "METIS"),
        ("Access denied\n", "text"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 1\n", "cut short"),
    ],
)
def test_what_is_no_graph_of_ours_is_refused_by_name(write, content, what):
    with pytest.raises(InputError, match=what):
        read_graph(write(content, "download"))


def test_each_foreign_suffix_is_refused_with_a_way_out(write):
    for foreign in FOREIGN:
        for suffix in foreign.suffixes.split():
            with pytest.raises(InputError) as refused:
                read_graph(write("1 2\n2 3\n", f"graph{suffix}"))
            assert str(refused.value).endswith(f"{foreign.what}. {foreign.fix}.")
