"""Files as their publishers saved them, against counts that were computed independently."""

import pandas as pd
import pytest
from scipy import sparse

import engine
from engine.core.interpret.question import Question
from engine.sources.any_source import build_graph
from engine.sources.preview import preview
from tests.real_data import DATA

ANSWERS = {
    "vessel-mapped": {"vessel": "渔船ID", "time_format": "%m%d %H:%M:%S"},
    "graph-mapped": {"weight": "duration"},
}


EXPECTED = pd.read_csv(DATA / "expected.csv").to_dict("records") if DATA.is_dir() else []


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])
def test_counts_are_the_expected_ones(data, expected):
    path, settings = data / expected["file"], {}
    assert preview([path], {}).kind.startswith(expected["kind"].removesuffix("-mapped"))
    for setting, answer in ANSWERS.get(expected["kind"], {}).items():
        with pytest.raises(Question) as asked:
            build_graph(path, **settings)
        assert (asked.value.setting, answer in asked.value.options) == (setting, True)
        settings[setting] = answer
    graph = build_graph(path, **settings)
    assert (graph.n_nodes, graph.n_edges) == (expected["nodes"], expected["edges"])
    if pd.notna(expected["total_weight"]):
        assert graph.edges.weight.sum() == pytest.approx(expected["total_weight"])


@pytest.mark.parametrize(
    ("name", "day", "settings"),
    [
        ("barentswatch_2026_tiny.csv", "2026-06-30", {}),
        ("brest_nari_dynamic_tiny.csv", "2015-09-30", {}),
        ("dma_2018-02-08_tiny.csv", "2018-02-08", {}),
        ("kystverket_2022_tiny.csv", "2022-09-01", {}),
        ("nmea_tagblock_2021-11-01.nm4", "2021-11-01", {}),
        ("noaa_2026_lowercase_header_tiny.csv", "2026-01-01", {}),
        ("hampton_roads_time_only.csv", "2000-01-01", {}),
        (
            "saronic_2024_headerless_spaces.txt",
            "2024-07-31",
            {"vessel": "Column 1", "lon": "Column 2", "lat": "Column 3", "time": "Column 4"},
        ),
    ],
)
def test_each_ais_layout_starts_on_its_day(data, name, day, settings):
    assert str(engine.build_vessel_graph(data / "ais" / name, **settings).tracks["time"].min().date()) == day


def test_most_new_york_encounters_are_between_still_vessels(data):
    assert "79% of" in engine.build_vessel_graph(data / "ais/noaa_nyharbor_2020-06-30_first_hour.csv").notes[0]


def test_gephi_node_table_gives_names_and_not_labels(data):
    graph = engine.read_graph(data / "formats/asoiaf-book1-edges.csv", data / "formats/asoiaf-book1-nodes.csv")
    assert graph.labels is None
    assert graph.names[0] == graph.ids[0].replace("-", " ") != graph.ids[0]


def test_the_labelled_set_reads_as_pandas_reads_it(data):
    for folder in (data / "graphs").iterdir():
        graph = engine.read_graph(folder)
        labels = pd.read_csv(folder / "labels.csv", dtype=str, keep_default_na=False)
        assert dict(zip(graph.ids, graph.labels, strict=True)) == dict(labels.to_numpy())
        assert graph.edges.weight.sum() == pytest.approx(pd.read_csv(folder / "edges.csv")["weight"].sum())


def test_features_follow_the_rows_of_the_node_table(data):
    folder = data / "more_graphs/acm"
    graph = engine.read_graph(folder / "edges.csv", folder / "labels.csv", features=folder / "features.npz")
    rows = pd.Index(pd.read_csv(folder / "labels.csv", dtype=str)["node"]).get_indexer(graph.ids)
    assert (graph.features != sparse.load_npz(folder / "features.npz").tocsr()[rows]).nnz == 0
