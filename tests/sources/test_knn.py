import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn import datasets

from engine import InputError, build_graph, build_knn_graph, read_graph


def test_edges_join_each_row_to_its_nearest_whatever_the_units_or_the_order():
    points = np.random.default_rng(0).normal(size=(40, 3))
    scaled = points / points.std(axis=0)
    nearest = cdist(scaled, scaled).argsort(axis=1).argsort(axis=1) <= 4
    table = pd.DataFrame(points * [1, 100, 0.01], columns=["mass", "height", "age"]).sample(frac=1, random_state=0)
    graph = build_knn_graph(table, neighbours=4)
    assert ((graph.adjacency.toarray() > 0) == (nearest | nearest.T) & ~np.eye(40, dtype=bool)).all()
    assert (list(graph.attributes), graph.feature_columns) == (["mass", "height", "age"], ())


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine, datasets.load_digits])
@pytest.mark.parametrize("saved", [{"index": False}, {"sep": ";", "decimal": ","}])
def test_tables_of_measurements_are_recognised_and_their_label_is_not_measured(write, load, saved):
    table = load(as_frame=True).frame[:300]
    path = write(table.to_csv(**saved))
    graph = build_graph(path)
    assert (list(graph.labels), list(graph.attributes)) == (list(table["target"].astype(str)), list(table)[:-1])
    assert (graph.adjacency != build_knn_graph(table.drop(columns="target").to_numpy()).adjacency).nnz == 0
    with pytest.raises(InputError, match="build_knn_graph"):
        read_graph(path)


def test_ids_text_gaps_and_copies(write):
    text = "bird,island,bill,mass\n" + "".join(
        f"b{n},{'xy'[n % 2]},{n // 5}.5,{n // 5 or 'NA'}.25\n" for n in range(15)
    )
    graph = build_graph(write(text.replace("NA.25", "NA")), neighbours=2)
    assert (graph.ids[0], graph.labels[0], graph.degrees.min() >= 2) == ("b0", "x", True)
    assert np.isfinite(graph.adjacency.data).all()


@pytest.mark.parametrize("table", [np.ones((5, 2)), np.ones(5), np.eye(1), pd.DataFrame({"word": list("abc")})])
def test_a_table_with_nothing_to_measure_is_refused(table):
    with pytest.raises(InputError):
        build_knn_graph(table)
