import contextlib
import gzip
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, build_movielens_graph, build_vessel_graph, read_graph
from engine.core import limits
from engine.sources.any_source import build_graph
from engine.sources.preview import preview

EDGES = "source,target,weight\na,b,1.5\nb,c,2\nc,a,3\n"
AIS = "MMSI,BaseDateTime,LAT,LON,SOG\n" + "".join(f"{n},2024-01-31T10:00:00,50.0,1.00{n},0\n" for n in range(5))
RATINGS = "userId,movieId,rating,timestamp\n1,1,3,5\n1,2,3,6\n"
SOUND = [
    EDGES,
    AIS,
    RATINGS,
    ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n",
    '{"nodes":[{"id":"a"},{"id":"b"}],"links":[{"source":"a","target":"b","value":3}]}',
    "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 value 3 ] ]",
    '*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2 3\n',
    "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n",
    ",p,q\na,1,0\nb,1,1\nc,0,1\n",
    "mass,height,kind\n1.5,2.5,x\n2.5,1.25,y\n0.5,4.5,x\n",
    "graph { a -- b [weight=2] }",
    "dl n=2\ndata:\n0 1\n1 0\n",
    "nodedef>name\na\nb\nedgedef>node1,node2\na,b\n",
    '{"mmsi":1,"t":1700000000,"geometry":"POINT (1 50)"}\n' * 2,
    '<graphml><graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph></graphml>',
]


@pytest.mark.parametrize("reader", [read_graph, build_vessel_graph, build_movielens_graph, build_graph])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        ("source,target,weight\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        (b"%PDF-1.7\n", "PDF"),
        ("<!DOCTYPE html><html></html>", "web page"),
        (gzip.compress(EDGES.encode())[:-12], "cut short"),
        (b"PK\x03\x04" + bytes(40), "cut short"),
    ],
)
def test_unreadable_files_are_refused_by_cause(write, reader, content, cause):
    with pytest.raises(InputError, match=cause):
        reader(write(content))


@pytest.mark.parametrize(
    ("reader", "content", "cause"),
    [
        (read_graph, AIS, "vessel positions"),
        (read_graph, RATINGS, "MovieLens"),
        (read_graph, "Id,Label\n1,Ann\n", "node table"),
        (read_graph, "a\nb\n", "one column"),
        (read_graph, "a,a\n", "no edge"),
        (read_graph, EDGES + "d", "end missing, in row 5"),
        (read_graph, EDGES + "a,d,1,5\n", "more than 3 cells in row 5"),
        (read_graph, EDGES + '"d,a,1\na,e,1\n', "row 5: a quotation mark"),
        (read_graph, ",a,b,c\na,0,1,2\nb,1,0,3\n", "not a square matrix"),
        (read_graph, SOUND[-1][:-20], "cut short"),
        (read_graph, '{"rows": []}', "not a node-link graph"),
        (read_graph, "*Vertices 2000000000\n", "limit of 5,000,000 nodes"),
        (read_graph, "%%MatrixMarket matrix coordinate real general\n9 9 900000000\n", "limit of 50,000,000 edges"),
        (build_vessel_graph, EDGES, "vessel's id"),
        (build_vessel_graph, AIS.replace("50.0", "91"), "out of range"),
        (build_vessel_graph, "!AIVDM,1,1,,B,,0*25\n", "without receive times"),
        (build_movielens_graph, EDGES, "ratings file"),
        (build_movielens_graph, RATINGS + "1,3,", "row 4"),
    ],
)
def test_the_wrong_kind_or_a_bad_row_is_named(write, reader, content, cause):
    with pytest.raises(InputError, match=cause):
        reader(write(content))


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        (limits.MAX_NODES, EDGES),
        (limits.MAX_EDGES, EDGES),
        (limits.MAX_EDGES, AIS),
        (limits.MAX_VESSELS, AIS),
        (limits.MAX_ENCOUNTERS, AIS),
        (limits.MAX_WINDOW_ENCOUNTERS, AIS),
        (limits.MAX_FIXES, AIS),
        (limits.MAX_RATINGS, RATINGS),
        (limits.MAX_COLUMNS, EDGES),
        (limits.MAX_WHOLE_FILE_BYTES, SOUND[-1]),
        (limits.MAX_UNPACKED_BYTES, gzip.compress(EDGES.encode())),
    ],
)
def test_each_limit_refuses(write, monkeypatch, limit, content):
    monkeypatch.setattr(limit, "count", 1)
    with pytest.raises(InputError, match=f"limit of 1 {limit.what}"):
        build_graph(write(content))


def test_a_file_that_unpacks_beyond_reason_is_refused(write):
    with pytest.raises(InputError, match="for each packed byte"):
        read_graph(write(gzip.compress(b"a" * 500 + b",b\n" + (b"c" * 997 + b",d\n") * 10_000) * 30))


def test_paths_in_an_archive_are_never_followed(tmp_path):
    (tmp_path / "inner").mkdir()
    with zipfile.ZipFile(tmp_path / "inner/g.zip", "w") as archive:
        archive.writestr("../escaped.csv", EDGES)
    assert read_graph(tmp_path / "inner/g.zip").n_edges == 3
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["g.zip", "inner"]


@settings(max_examples=100)
@given(st.sampled_from(SOUND), st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path_factory, text, data):
    content = bytearray(text.encode())
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        junk = st.sampled_from([b"", b"\n", b",", b'"', b" ", b"#", b"-", b"\xff", b"\0", b"9" * 25, b"nan", b"[]"])
        content[start : start + data.draw(st.sampled_from([0, 1, 4, 30, 999]))] = data.draw(junk)
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(content)
    with contextlib.suppress(InputError):
        preview([path], {})
        assert (build_graph(path).adjacency.data > 0).all()
