import bz2
import gzip
import pickle
import re
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Graph, InputError, read_graph
from engine.core import safe_csv
from engine.core.interpret.question import Question
from engine.sources.files import file

CLEAN = "source,target,weight\na,b,1.5\nb,c,2\nc,a,1200\n"
TRIANGLE = {"a b": 1.5, "a c": 1200, "b c": 2}
SPELLINGS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "european": "sep=;\nSource;Target;Weight\na;b;1,5\nb;c;2\nc;a;1.200\n;;\n",
    "thousands": 'source,target,weight\na,b,1.5\nb,c,2\nc,a,"1,200"',
    "title": "Contacts, by week\n\n" + CLEAN,
    "padded quotes": 'source, target, weight\n"a", "b", "1.5"\n\n"b", "c", 2\nc , a , 1200 \n',
    "weight first": "Weight,To,From\n1.5,b,a\n2,c,b\n1200,a,c\n",
    "row numbers": ",boss,worker,emails\n0,a,b,1.5\n1,b,c,2\n2,c,a,1200\n",
    "r row names": '"from" "to" "w"\n"1" "a" "b" 1.5\n"2" "b" "c" 2\n"3" "c" "a" 1200\n',
    "gephi": "Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,1.5\nb,c,Undirected,1,,2\nc,a,Undirected,2,,1200\n",
    "aligned": "# a comment\n  a   b\t1.5\nb c 2  \n# another\nc a 1200\n",
    "networkx": "a b {'weight': 1.5}\nb c {'colour': 'red', 'weight': 2}\nc a {'weight': np.float64(1200.0)}\n",
    "konect": "% sym posweighted\na b 1.5 99\nb c 2 98\nc a 1200 97\n",
    "two files joined": CLEAN.replace("b,c", "source,target,weight\nb,c"),
    "totals": CLEAN + "Total,,1203.5\n",
    "both directions": CLEAN + "b,a,1.5\nc,b,2\na,c,1200\n",
    "split rows": "a,b,1\nb,a,0.5\nb,c,2\nc,a,600\nc,a,600\na,a,7\n",
    "matrix": ",a,b,c\na,0,1.5,1200\nb,1.5,0,2\nc,1200,2,0\n",
    "matrix, other order": "id;c;b;a\na;1200;1,5;-\nb;2;-;1,5\nc;-;2;1200\n",
    "matrix with totals": ",a,b,c,Sum\na,0,1.5,1200,1201.5\nb,1.5,0,2,3.5\nc,1200,2,0,1202\nTotal,1201.5,3.5,1202,\n",
    "half a matrix": "a,b,c\n0,1.5,1200\n0,0,2\n0,0,0\n",
    "matrix with a side only": "a 0 1.5 1200\nb 1.5 0 2\nc 1200 2 0\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("block_bytes", [16, 2**20])
def test_every_spelling_gives_the_same_graph(write, weights, monkeypatch, spelling, block_bytes):
    monkeypatch.setattr(file, "BLOCK_BYTES", block_bytes)
    assert weights(read_graph(write(SPELLINGS[spelling]))) == TRIANGLE


def test_binary_tables_and_archives_give_the_same_graph(write, weights, tmp_path):
    table = pd.read_csv(write(CLEAN))
    nodes = pd.DataFrame({"id": ["a", "b"], "group": ["x", "y"]})
    table.to_parquet(tmp_path / "e.parquet")
    with pd.ExcelWriter(tmp_path / "e.xlsx") as book:
        pd.DataFrame({"Made on a Monday": []}).to_excel(book, sheet_name="Cover", index=False)
        nodes.to_excel(book, sheet_name="People", index=False)
        table.to_excel(book, sheet_name="Ties", index=False, startrow=2)
    with zipfile.ZipFile(tmp_path / "e.zip", "w") as archive:
        archive.writestr("__MACOSX/._e.csv", b"\0\5\0")
        archive.writestr("x/n.csv", nodes.to_csv(index=False))
        archive.writestr("x/e.csv", CLEAN)
    assert weights(read_graph(tmp_path / "e.parquet")) == TRIANGLE
    for graph in map(read_graph, (tmp_path / "e.xlsx", tmp_path / "e.zip")):
        assert (weights(graph), list(graph.labels)) == (TRIANGLE, ["x", "y", None])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0 1 1\n1 0 1\n1 1 0\n", {"0 1": 1, "0 2": 1, "1 2": 1}),
        ("1 2 1\n2 3 1\n3 1 1\n", {"1 2": 1, "1 3": 1, "2 3": 1}),
        (",0,1\n0,0,4\n1,4,0\n", {"0 1": 4}),
        ("1 2\t3\n2 3\t4\n", {"1 2": 3, "2 3": 4}),
        ("1 2 0,5\n2 3 1,5\n", {"1 2": 0.5, "2 3": 1.5}),
        ("a b 0,5\nb c 1,5\n", {"a b": 0.5, "b c": 1.5}),
        ("007,7\n7,NA\n", {"7 007": 1, "7 NA": 1}),
        ("#python,#java\n#java,#c\n", {"#c #java": 1, "#java #python": 1}),
        ("0,1,2\n0,1,0\n1,0,4\n0,4,0\n", {"0 1": 1, "1 2": 4}),
        ("x,y,weight\n1,2,3\n", {"1 2": 3}),
        ("from,to,value\nto,from,2\n", {"from to": 2}),
        ("| source | target |\n|---|:-:|\n| a | b |\n", {"a b": 1}),
        ("a,b", {"a b": 1}),
        ('a,b"c,2\nb"c,d,3\n', {'a b"c': 2, 'b"c d': 3}),
        ("source,target,year\na,b,2020\n", {"a b": 1}),
        ("% bip unweighted\n1 1\n1 2\n", {"left 1 right 1": 1, "left 1 right 2": 1}),
    ],
)
def test_tables_that_are_easy_to_misread(write, weights, text, expected):
    assert weights(read_graph(write(text))) == expected


def test_ids_stay_text_in_a_long_list_of_numbers(write):
    rows = "".join(f"{node},{node + 1}\n" for node in range(1_500))
    assert read_graph(write(rows + "007,+7\n")).n_nodes == read_graph(write(rows)).n_nodes + 2


@pytest.mark.parametrize(
    ("content", "setting", "answer", "expected"),
    [
        ("source,target,duration,count\na,b,20,1\n", "weight", "count", {"a b": 1}),
        ("a,b,1600000000\nb,c,1600000020\n", "weight", "none", {"a b": 1, "b c": 1}),
        ("source,target,distance\na,b,4\n", "distances", True, {"a b": 0.25}),
        ("source;target;weight\na;b;1,234\n", "decimal", "comma", {"a b": 1.234}),
        ("source;target;weight\na;b;1.234\n", "decimal", "comma", {"a b": 1234}),
        ("source,target\né,è\n".encode("cp1252"), "encoding", "cp1252", {"è é": 1}),
        ("boss,worker\na,b\nb,c\n", "header", True, {"a b": 1, "b c": 1}),
        ("1,2.0\n2,3.0\n3,1.0\n", "numeric_ids", True, {"1 2": 1, "1 3": 1, "2 3": 1}),
        ("5,a,b\n6,b,c\n", "source", "Column 2", {"a b": 5, "b c": 6}),
        (CLEAN + "a,d,\n", "bad_weights", "one", TRIANGLE | {"a d": 1}),
        (CLEAN + "a,d,-1\n", "bad_weights", "skip", TRIANGLE),
        (CLEAN + "a,d,inf\n", "bad_weights", "skip", TRIANGLE),
        ("a,b,heavy\nb,c,1\nc,a,2\n", "bad_weights", "skip", {"a c": 2, "b c": 1}),
    ],
)
def test_what_is_ambiguous_is_asked_and_the_answer_used(write, weights, content, setting, answer, expected):
    with pytest.raises(Question) as asked:
        read_graph(write(content))
    question = pickle.loads(pickle.dumps(asked.value))  # as it comes from a worker
    assert question.setting == setting
    assert answer in question.options
    assert weights(read_graph(write(content), **{setting: answer})) == expected


def test_the_report_accounts_for_every_row(write, counts):
    graph = read_graph(write(CLEAN + "a,a,1\na,d,0\nb,a,1\n"))
    assert counts(graph) == {
        "Rows read": 6,
        "Dropped: weight 0": 1,
        "Dropped: self-loop": 1,
        "Merged: repeated or reversed pair, weights added": 1,
    }
    assert "row 6: 'a', 'd', '0'" in list(graph.report["examples"])
    assert list(graph.ids) == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("table", "labels", "names", "attributes"),
    [
        ("node,label\na,x\nb,NA\n", ["x", "NA", None], None, None),
        ("a\tx\nc\ty\n", ["x", None, "y"], None, None),
        ("pupil,homeroom\na,x\nb,x\nc,y\n", ["x", "x", "y"], None, None),
        ("Id,Label\na,Ann\nb,Bob\n", None, ["Ann", "Bob", "c"], None),
        (
            "class;code;age;ID\nx;1;1,5;a\nx;1;2;b\ny;2;;c\n",
            ["x", "x", "y"],
            None,
            {"code": [1, 1, 2], "age": [1.5, 2, -1]},
        ),
    ],
)
def test_node_tables(write, table, labels, names, attributes):
    graph = read_graph(write(CLEAN), write(table, "nodes.csv"))
    assert [None if part is None else list(part) for part in (graph.labels, graph.names)] == [labels, names]
    assert (None if graph.attributes is None else graph.attributes.fillna(-1).to_dict("list")) == attributes


@pytest.mark.parametrize(
    ("table", "message"), [("node,label\nq,x\n", "No node of"), ("node,label\na,x\na,y\n", "two ways, in rows 2, 3")]
)
def test_a_node_table_that_does_not_fit_is_refused(write, table, message):
    with pytest.raises(InputError, match=message):
        read_graph(write(CLEAN), write(table, "nodes.csv"))


IDS = st.text("ab7 0,;\t\"'=-#\né漢", min_size=1, max_size=5).filter(
    lambda text: text == text.strip() and not re.match(r"#+(\s|$)|-+$", text)
)


@given(st.lists(st.tuples(IDS, IDS, st.floats(1e-9, 1e9)), min_size=1), st.randoms())
def test_what_is_written_reads_back_in_any_row_order(tmp_path_factory, rows, random):
    graph = Graph.from_pandas(
        pd.DataFrame([("x", "y", 1.0), *rows], columns=["source", "target", "weight"]), numeric_ids=False
    )
    folder = tmp_path_factory.mktemp("written")
    for name, table in zip(("edges.csv", "nodes.csv"), graph.to_pandas(), strict=True):
        (folder / name).write_bytes(safe_csv.to_csv(table.sample(frac=1, random_state=random.randrange(99))))
    assert read_graph(folder, numeric_ids=False).fingerprint == graph.fingerprint
