"""What users saved with a released Shoal opens whole. The samples in saved/ were made by those releases."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import engine
from engine.exports.saved import load_graph, save_graph
from tests.graphs import planted

SAMPLES = Path(__file__).with_name("saved")


@pytest.mark.parametrize("name", ["format-1", "format-1-attributes", "format-1-vessels"])
def test_an_earlier_run_still_has_its_attention_and_embedding(name):
    run = engine.load_run(SAMPLES / f"{name}.zip")
    everyone = np.arange(run.graph.n_nodes)
    table = engine.attention_table(run, everyone)
    attention = sparse.csr_array((table["attention"], (table["node"], table["neighbour"])))
    source, target, _ = run.graph.edges
    np.testing.assert_allclose((attention + attention.T)[source, target] / 2, run.attention, atol=1e-5)
    assert all(frame.shape == run.embedding.shape for frame in engine.replay(run, everyone).values())


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("format-*.zip")), ids=lambda path: path.stem)
def test_an_earlier_run_can_be_repeated_and_saved_again(path):
    run = engine.load_run(path)
    assert engine.cluster(run.graph, **run.settings).settings == run.settings
    engine.save_run(run, again := io.BytesIO())
    reopened = engine.load_run(again)
    assert reopened.nodes.equals(run.nodes) and reopened.edges.equals(run.edges)


def test_an_earlier_run_keeps_its_names_attributes_and_tracks():
    assert engine.load_run(SAMPLES / "format-1-leiden.zip").name_of(1) == "Müller & Co"
    assert list(engine.load_run(SAMPLES / "format-1-attributes.zip").graph.attributes) == ["age", "town"]
    assert engine.load_run(SAMPLES / "format-1-vessels.zip").graph.tracks["node"].nunique() == 24


def test_a_setting_that_a_run_lacks_takes_its_default():
    engine.save_run(engine.cluster(planted([10, 10]), 2, epochs=1, alpha=1.3), saved := io.BytesIO())
    with zipfile.ZipFile(saved) as whole, zipfile.ZipFile(older := io.BytesIO(), "w") as lacking:
        manifest = json.loads(whole.read("run.json"))
        del manifest["result"]["settings"]["value"]["phi"]
        for name in whole.namelist():
            lacking.writestr(name, json.dumps(manifest) if name == "run.json" else whole.read(name))
    settings = engine.load_run(older).settings
    assert (settings["phi"], settings["alpha"]) == (0.15, 1.3)


def test_a_graph_is_saved_with_its_features():
    graph = planted([10, 10]).with_features(sparse.random_array((20, 3000), density=0.01, rng=0))
    save_graph(graph, saved := io.BytesIO())
    assert load_graph(saved).fingerprint == graph.fingerprint
    with pytest.raises(engine.InputError, match="not a run"):
        engine.load_run(saved)


def test_an_earlier_run_keeps_its_meaning_and_can_be_read_at_another_k():
    assert engine.load_run(SAMPLES / "format-1-leiden.zip").settings["k"] is None  # which Leiden then ignored
    run = engine.load_run(SAMPLES / "format-1-attributes.zip")
    kept = {"features": "spectral", "use_attributes": True, "learn_weights": False}
    assert kept.items() <= run.settings.items()
    assert run.at(2).k == 2
    assert engine.load_run(SAMPLES / "format-1-vessels.zip").k_evidence["support"].max() == 1
