"""Cluster quality against the peers, losses included: `python -m benchmarks.quality`.

Every method is given K (Leiden ignores it) and one set of defaults. A seed also picks that run's noise edges.
"""

import os
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.cluster import SpectralClustering

import engine
from benchmarks.harness import DATA, print_header, print_row
from engine.core.graph import Graph
from engine.core.scores import score
from engine.explain import noise_auc
from engine.numerics.weights import rescaled

SEEDS, NOISE = range(3), 0.2
PEERS: dict[str, dict[str, Any]] = {
    f"{title}, {weights}": {"method": method, "weights": weights}
    for method, title in (
        ("leiden", "Leiden"),
        ("spectral", "Regularised spectral"),
        ("sklearn", "scikit-learn spectral"),
    )
    for weights in ("raw", "log")
}
VARIANTS: dict[str, dict[str, Any]] = {
    "CeeGCN": {},
    "CeeGCN, 0 epochs": {"epochs": 0},
    "CeeGCN, edge trust trained but not the layers": {"learning_rate": 0.0},
    "CeeGCN, no edge trust": {"edge_trust": False},
    "CeeGCN, no last pass": {"last_pass": False},
    "CeeGCN, no contraction": {"keep": 1.0},
    "CeeGCN, paper preset": {"preset": "paper"},
    "HCCG": {"method": "hccg"},
}


def lfr(mixing: float, smallest: int, spread: float) -> Graph:
    """Log-normal weights with this `spread`, heavier inside communities."""
    network = nx.LFR_benchmark_graph(
        1000,
        2.5,
        1.5,
        mixing,
        average_degree=18,
        max_degree=70,
        min_community=smallest,
        max_community=4 * smallest,
        seed=11,
    )
    labels = np.array([str(min(network.nodes[node]["community"])) for node in network])
    source, target = np.array(network.edges).T
    weights = np.exp(spread * (np.random.default_rng(1).normal(size=len(source)) + (labels[source] == labels[target])))
    return Graph.from_edges([str(node) for node in network], source, target, weights, labels=labels)


def generated() -> dict[str, Graph]:
    """Simulated graphs, none of which the defaults were chosen on."""
    return {
        "LFR, μ 0.35, unweighted": lfr(0.35, 30, 0),
        "LFR, μ 0.45, weighted": lfr(0.45, 20, 0.7),
        "LFR, μ 0.45, weighted, large communities": lfr(0.45, 70, 0.7),
        "Planted, 4 groups": engine.example_graph("planted", mixing=0.55, seed=5),
        "Planted, 12 groups": engine.example_graph("planted", nodes=1200, clusters=12, mixing=0.65, seed=5),
        "Planted, sparse": engine.example_graph("planted", nodes=1500, clusters=5, degree=6, seed=5),
        "Simulated vessels": engine.example_graph("vessels"),
    }


def scores_of(graph: Graph, k: int, seed: int, settings: dict[str, Any]) -> dict[str, Any]:
    if settings.get("method") != "sklearn":
        result = engine.cluster(graph, k, seed=seed, **settings)
        return result.scores | {"auc": noise_auc(result)}
    with warnings.catch_warnings(action="ignore"):
        weights = rescaled(graph.adjacency, settings["weights"]).toarray().astype(float)
        return score(graph, SpectralClustering(k, affinity="precomputed", random_state=seed).fit_predict(weights))


def runs_on(name: str, graph: Graph) -> list[dict[str, Any]]:
    k = len(set(graph.labels if graph.labels is not None else ()))
    return [
        {"graph": name, "noise": noise, "contender": contender} | scores_of(noisy, k, seed, settings)
        for noise in (0, NOISE)
        for seed in SEEDS
        for noisy in [engine.add_noise(graph, noise, seed)]
        for contender, settings in (VARIANTS | PEERS).items()
    ]


def report(runs: pd.DataFrame, sets: dict[str, list[str]]) -> None:
    ami = runs.pivot_table("ami", ["graph", "noise"], "contender")
    ami["Best of those six, picked per graph"] = ami[list(PEERS)].max(axis=1)
    means = {title: ami.loc[names].groupby("noise").mean() for title, names in sets.items()}
    print_header("Mean AMI", *(f"{title}, {kind}" for title in sets for kind in ("clean", "20% noise")))
    for contender in (*VARIANTS, *PEERS, ami.columns[-1]):
        print_row([contender, *(f"{value:.3f}" for mean in means.values() for value in mean[contender])])

    print_header("AMI", "CeeGCN", "Best peer there", "CeeGCN, 20% noise", "Best peer there")
    for name in (name for names in sets.values() for name in names):
        cells = [name]
        for _, row in ami.loc[name].iterrows():
            lost = "**" * int(row["CeeGCN"] < row[list(PEERS)].max() - 0.01)
            cells += [f"{row['CeeGCN']:.2f}", f"{lost}{row[list(PEERS)].max():.2f}{lost}"]
        print_row(cells)

    auc = runs[runs["noise"] > 0].pivot_table("auc", "graph", "contender")
    print_header("AUC on planted noise", "`noise_score`", "Jaccard overlap")
    for title, names in sets.items():
        print_row([title, *(f"{auc.loc[names, contender].mean():.3f}" for contender in ("CeeGCN", "Leiden, raw"))])


def movielens() -> None:
    graph = engine.build_movielens_graph(DATA / "movielens" / "ml-100k")
    contenders: dict[str, dict[str, Any]] = {name: VARIANTS[name] for name in ("CeeGCN", "CeeGCN, paper preset")}
    contenders |= {name: PEERS[name] for name in ("Leiden, log", "Regularised spectral, log")}
    summary = engine.compare(graph, {name: settings | {"k": 9} for name, settings in contenders.items()}).summary
    measures = ["acc", "f1", "ami", "modularity"]
    print_header("ML100K, K = 9", "Accuracy", "Macro F1", "AMI", "Modularity")
    for name, row in summary.iterrows():
        print_row([name, *(f"{row[measure, 'mean']:.3f}" for measure in measures)])
    one = score(graph, np.zeros(graph.n_nodes, dtype=int))
    print_row(["Every movie in one cluster", *(f"{one[measure]:.3f}" for measure in measures)])


def main() -> None:
    folders = sorted((DATA / "graphs").iterdir())
    real = {path.name: engine.read_graph(path / "edges.csv", labels=path / "labels.csv") for path in folders}
    graphs = real | (simulated := generated())
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one graph a core
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        runs = pd.DataFrame([row for rows in pool.map(runs_on, graphs, graphs.values()) for row in rows])
    report(runs, {"Real": list(real), "Generated": list(simulated)})
    movielens()


if __name__ == "__main__":
    main()
