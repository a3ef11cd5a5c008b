"""Tiny made-up files, each in a layout that real files have, against the counts in cases/expected.csv."""

import json
from pathlib import Path

import pandas as pd
import pytest

import engine

CASES = Path(__file__).parent / "cases"
EXPECTED = pd.read_csv(CASES / "expected.csv", keep_default_na=False).to_dict("records")
READERS = {"graph": engine.read_graph, "vessels": engine.build_vessel_graph}
# The questions that each file must raise, in order, with the right answers. The others must raise none.
ANSWERS = {
    "ends_time_i_j.dat": {"source": "Column 2", "weight": "none"},
    "ends_interaction_id_first.tsv": {"weight": "none"},
    "ends_incidence.csv": {"two_mode": "both"},
    "weight_size.csv": {"weight": "size"},
    "unweighted_numeric_attr.gexf": {"weight": "none"},
    "ais_one_file_a_vessel": {"vessel": "(file name)"},
}
REFUSALS = {"404.csv": "looks like text", "lacking_cytoscape_edge_table.csv": "Cytoscape edge table"}
TOTALS = {"pct.csv": 0.5}  # where the table allows another


def read(name, **settings):
    return engine.build_graph(CASES / name, **settings)


@pytest.mark.parametrize("through_build_graph", [False, True])
@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_each_case_is_read_asked_about_or_refused(case, through_build_graph):
    name, settings = case["file"], json.loads(case["options"] or "{}")
    reader = engine.build_graph if through_build_graph else READERS[case["reader"]]
    if "labels" in settings:
        settings["labels"] = CASES / settings["labels"]
    if name in REFUSALS:
        assert "refuse" in case["must"]
        with pytest.raises(engine.InputError, match=REFUSALS[name]):
            reader(CASES / name, **settings)
        return
    for setting, answer in ANSWERS.get(name, {}).items():
        assert "ask" in case["must"]
        with pytest.raises(engine.Question) as asked:
            reader(CASES / name, **settings)
        assert (asked.value.setting, answer in asked.value.options) == (setting, True)
        settings[setting] = answer
    graph = reader(CASES / name, **settings)
    assert (graph.n_nodes, graph.n_edges) == (int(case["nodes"]), int(case["edges"]))
    assert graph.edges.weight.sum() == pytest.approx(TOTALS.get(name, float(case["weight"])))


@pytest.mark.parametrize(
    ("name", "table", "labels"),
    [
        ("join_edges.csv", "join_r_row_numbers.nodes.csv", ["x", "x", "y", "y"]),
        ("join_edges.csv", "label_one_class.nodes.csv", None),
        ("text_ampersand.graphml", "text_ampersand.nodes.csv", ["y", "x", "y"]),
        ("label_partition_as_feature.graphml", None, ["0", "0", "1", "1"]),
        ("label_pajek_partition.paj", None, ["1", "1", "2"]),
        ("pajek_partition_first.paj", None, ["1", "1", "2"]),
        ("label_pajek_two_mode.net", None, None),
        ("ends_user_item.csv", None, None),
        ("node_default.gexf", None, ["blue", "red", "red"]),
    ],
)
def test_labels(name, table, labels):
    graph = read(name, labels=table and CASES / table)
    assert (None if graph.labels is None else list(graph.labels)) == labels


def test_text_comes_through():
    assert "R&D" in read("text_ampersand.graphml").ids
    assert "café" in read("text_named_entity.gml").ids
    assert list(read("text_yed_labels.graphml").names) == ["Ash", "Elm"]
    assert list(read("format_guess.gdf").names) == ["Ash", "Elm", "Oak"]


def test_two_tables_find_their_roles_or_take_the_one_given():
    paths = [CASES / "personen.csv", CASES / "mentoren.csv"]
    for graph in (engine.build_graph(paths), engine.build_graph(paths, part="mentoren.csv")):
        assert list(graph.labels) == list("xxxyy")


def test_each_file_has_its_own_encoding():
    paths = [CASES / "mix_edges.csv", CASES / "mix_nodes.csv"]
    with pytest.raises(engine.Question, match=r"mix_nodes\.csv") as asked:
        engine.build_graph(paths)
    graph = engine.build_graph(paths, **{asked.value.setting: "cp1252"})
    assert dict(zip(graph.ids, graph.labels, strict=True))["Müller"] == "A"
    assert graph.n_nodes == 6
