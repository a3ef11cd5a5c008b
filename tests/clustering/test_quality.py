"""Quality on the real labelled graphs. One seed here; benchmarks/quality.py makes the full table."""

import numpy as np
import pytest

import engine
from engine.explain import noise_auc


@pytest.fixture(scope="module")
def labelled(data):
    folders = sorted((data / "graphs").iterdir())
    return [engine.read_graph(folder / "edges.csv", labels=folder / "labels.csv") for folder in folders]


def run_all(graphs, **settings):
    return [engine.cluster(graph, len(set(graph.labels)), **settings) for graph in graphs]


def mean_ami(results):
    return np.mean([result.scores["ami"] for result in results])


def test_ceegcn_leads_its_peers_on_clean_graphs(labelled):
    peers = (mean_ami(run_all(labelled, method=method, weights="log")) for method in ("leiden", "spectral"))
    assert mean_ami(run_all(labelled)) > max(peers) + 0.015


def test_with_noise_training_pays_and_the_noise_is_found(labelled):
    noisy = [engine.add_noise(graph, 0.2) for graph in labelled]
    trained, leiden = run_all(noisy), run_all(noisy, method="leiden", weights="log")
    assert mean_ami(trained) > mean_ami(leiden) + 0.03
    assert mean_ami(trained) > mean_ami(run_all(noisy, epochs=0)) + 0.01
    ours, jaccard = (np.mean([noise_auc(result) for result in results]) for results in (trained, leiden))
    assert ours > jaccard + 0.02


def test_a_harbour_in_many_pieces_gets_connected_clusters(data):
    graph = engine.build_vessel_graph(data / "ais" / "noaa_nyharbor_2020-06-30_first_hour.csv")
    for k in (6, None):
        result = engine.cluster(graph, k)
        assert (result.clusters == -1).sum() == 30
        assert result.is_main[result.contraction.cores].all()
        assert np.bincount(result.clusters[result.is_main]).min() >= 5
        assert result.scores["modularity"] > 0.9 * engine.cluster(graph, method="leiden").scores["modularity"]
