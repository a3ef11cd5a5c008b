import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from engine import InputError, add_noise, build_graph, read_graph
from engine.cli import main

ROWS = np.array([[3, 0], [1, 0.5], [0, 2]])  # of c, a and b
SAVERS = {
    "x.npz": lambda path: sparse.save_npz(path, sparse.csc_array(ROWS)),
    "x.npy": lambda path: np.save(path, ROWS),
    "x.mtx": lambda path: io.mmwrite(path, sparse.coo_array(ROWS)),
    "dense.mtx": lambda path: io.mmwrite(path, ROWS),
    "x.mat": lambda path: io.savemat(path, {"A": np.eye(3), "X": ROWS}),
    "x.txt": lambda path: np.savetxt(path, ROWS),
}


@pytest.fixture
def files(write):
    return write("a,b,1\nb,c,2\n"), write("node,label,age,town\nc,y,30,Rye\na,x,10,Ely\nb,x,20,Ely\n", "nodes.csv")


@pytest.mark.parametrize("name", SAVERS)
def test_a_matrix_follows_the_node_table_or_else_the_graph(files, tmp_path, name):
    SAVERS[name](tmp_path / name)
    assert (read_graph(*files, features=tmp_path / name).features == ROWS[[1, 2, 0]]).all()
    assert (read_graph(files[0], features=tmp_path / name).features == ROWS).all()


def test_a_table_is_matched_by_id_and_never_brings_the_labels_in(files, write, counts):
    graph = read_graph(*files, features=write("f,who,text,kind\n5,c,a cat,two\n7,a,a dog,one\n7.5,b,,one\n", "f.csv"))
    assert (graph.features.toarray().tolist(), graph.feature_columns) == ([[7], [7.5], [5]], ("text",))
    assert counts(graph)["Dropped: feature that spells out the labels"] == 1
    partial = read_graph(files[0], features=write("id,f\nc,5\na,7\n", "f.csv"))
    assert (partial.features.toarray().tolist(), counts(partial)["Nodes with no features"]) == ([[7], [0], [5]], 1)


def test_columns_are_features_only_if_chosen_and_noise_keeps_them(files):
    plain = read_graph(*files)
    assert (list(plain.attributes), plain.n_features) == (["age", "town"], 0)
    graph = add_noise(read_graph(*files, features=ROWS, feature_columns=["town"]), 0.5)
    assert (graph.feature_columns, graph.features.shape) == (("town",), (3, 2))
    assert "spells out the labels" in graph.notes[-1]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"features": np.ones((4, 2))}, "4 rows of features for 3 nodes"),
        ({"features": np.full((3, 2), np.nan)}, "finite"),
        ({"feature_columns": ["label"]}, "no column called 'label'"),
    ],
)
def test_features_that_do_not_fit_are_refused(files, given, message):
    with pytest.raises(InputError, match=message):
        read_graph(*files, **given)


def test_a_features_file_beside_the_edges_that_does_not_fit_gets_a_note(files, tmp_path):
    np.save(tmp_path / "features.npy", np.ones((9, 2)))
    graph = read_graph(tmp_path)
    assert (graph.features, "not used as features" in graph.notes[-1]) == (None, True)


def test_the_commands_take_features_and_say_how_they_read(files, tmp_path, capsys):
    np.save(tmp_path / "x.npy", ROWS)
    given = [str(files[0]), "--labels", str(files[1]), "--features", str(tmp_path / "x.npy")]
    assert main(["build", *given, "--out", str(tmp_path / "built")]) == 0
    assert (build_graph(tmp_path / "built").features == ROWS[[1, 2, 0]]).all()
    capsys.readouterr()
    flags = ["--feature-columns", "age", "--features", "ids", "--method", "leiden", "--only", "nodes.csv"]
    assert main(["cluster", *given, *flags, "--out", str(tmp_path / "out")]) == 0
    printed = capsys.readouterr().out
    assert all(line in printed for line in ("2  Rows read", "Weights are from 'Column 3'", "the rows are features"))
    assert len(pd.read_csv(tmp_path / "out/nodes.csv")) == 3
