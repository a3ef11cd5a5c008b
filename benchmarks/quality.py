"""Cluster quality against fair peers, losses included: `python -m benchmarks.quality [--runs FILE]`.

A peer knows what CeeGCN knows: K where it is given, and otherwise nothing. A seed also picks that run's noise edges.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

import engine
from benchmarks.harness import DATA, print_header, print_row
from engine.clustering.methods import METHODS
from engine.core.graph import Graph
from engine.core.scores import score
from engine.explain import noise_auc

SEEDS, NOISE = range(3), 0.2
CONDITIONS = ("K given", "20% noise", "K unknown")
PEERS: dict[str, dict[str, Any]] = {
    f"{title}, {weights}": {"method": method, "weights": weights}
    for method, title in (("leiden", "Leiden"), ("infomap", "Infomap"), ("spectral", "Regularised spectral"))
    for weights in ("raw", "log")
}
VARIANTS: dict[str, dict[str, Any]] = {
    "CeeGCN": {},
    "CeeGCN, layers not trained": {"learning_rate": 0.0, "epochs": 1},
    "CeeGCN, nothing trained": {"epochs": 0},
}
PAPER: dict[str, dict[str, Any]] = {"CeeGCN, paper preset": {"preset": "paper"}}
BEST = "Best peer, picked per graph"
CHOSEN_ON = (
    "acm", "caltech_dorms", "citeseer", "cora", "cora_features", "email_eu_core", "lastfm_asia", "newsgroups_3cl_1",
    "polblogs", "sp_high_school_2011", "sp_workplace_2013", "uk_mps_twitter", "us_county_migration",
)  # fmt: skip
WITH_WORDS = ("cora_features", "citeseer", "acm", "amazon_photo", "coauthor_cs")


def runs_on(folder: Path, done: set[tuple[str, str]]) -> list[dict[str, Any]]:
    """Of every contender whose (graph, contender) is not `done`."""
    graph = engine.read_graph(folder / "edges.csv", labels=folder / "labels.csv")
    k, is_weighted = len(set(graph.labels if graph.labels is not None else ())), np.ptp(graph.edges.weight) > 0
    rows = []
    for seed in SEEDS:
        tasks = zip(CONDITIONS, ((graph, k), (engine.add_noise(graph, NOISE, seed), k), (graph, None)), strict=True)
        results: dict[tuple[Any, ...], engine.Result] = {}
        for condition, (given, asked) in tasks:
            for name, settings in (VARIANTS | PEERS | (PAPER if condition == "K given" else {})).items():
                if (folder.name, name) in done:
                    continue
                method = settings.get("method", "ceegcn")
                # Runs that must come out alike are made once.
                variant = name if is_weighted or name not in PEERS else method
                key = variant, given is graph, asked if METHODS[method].uses_k else None
                if key not in results:
                    results[key] = engine.cluster(given, asked, seed=seed, **settings)
                scores = {"ami": results[key].scores["ami"], "nmi": results[key].scores["nmi"]}
                rows.append({"contender": name, "condition": condition, "auc": noise_auc(results[key])} | scores)
        if folder.name in WITH_WORDS:
            rows += _runs_with_features(folder, k, seed, done)
    return [{"graph": folder.name} | row for row in rows]


def _runs_with_features(folder: Path, k: int, seed: int, done: set[tuple[str, str]]) -> list[dict[str, Any]]:
    graph = engine.read_graph(folder / "edges.csv", labels=folder / "labels.csv", features=folder / "features.npz")
    assert graph.features is not None
    shuffled = graph.with_features(graph.features[np.random.default_rng(seed).permutation(graph.n_nodes)])
    scores = {
        (name, "Features"): engine.cluster(graph, k, seed=seed, **settings).scores
        for name, settings in VARIANTS.items()
        if (folder.name, name) not in done
    }
    if (folder.name, "CeeGCN") not in done:
        scores["CeeGCN", "Shuffled features"] = engine.cluster(shuffled, k, seed=seed).scores
    if (folder.name, "Smoothing") not in done:
        scores["Smoothing", "Features"] = score(graph, smoothing(graph, k, seed))
    return [{"contender": name, "condition": kind, "nmi": one["nmi"]} for (name, kind), one in scores.items()]


def smoothing(graph: Graph, k: int, seed: int) -> np.ndarray:
    """The untrained peer for features: TF-IDF, 64 singular vectors, personalised PageRank, then k-means."""
    start = TruncatedSVD(64, random_state=seed).fit_transform(TfidfTransformer().fit_transform(graph.features))
    values = start = normalize(start - start.mean(0))
    looped = graph.adjacency + sparse.eye_array(graph.n_nodes)
    scale = looped.sum(axis=1)[:, None] ** -0.5
    for _ in range(8):
        values = 0.9 * scale * (looped @ (scale * values)) + 0.1 * start
    return KMeans(k, n_init=10, random_state=seed).fit_predict(normalize(values - values.mean(0)))


def report(runs: pd.DataFrame) -> None:
    ami = runs[runs["condition"].isin(CONDITIONS)].pivot_table("ami", ["condition", "graph"], "contender")
    ami[BEST] = ami[list(PEERS)].max(axis=1)
    is_chosen = ami.index.isin(CHOSEN_ON, "graph")
    for title, part in (("All 25", ami), ("The 13 chosen on", ami[is_chosen]), ("The 12 held out", ami[~is_chosen])):
        means = part.groupby("condition").mean().loc[list(CONDITIONS)]
        print_header(f"Mean AMI: {title}", *CONDITIONS)
        for contender in (*VARIANTS, *PAPER, *PEERS, BEST):
            print_row([contender, *("" if np.isnan(value) else f"{value:.3f}" for value in means[contender])])
        print_row(
            ["Lead over the best single peer", *map("{:+.3f}".format, means["CeeGCN"] - means[list(PEERS)].max(axis=1))]
        )

    print_header("AMI", *(title for condition in CONDITIONS for title in (condition, "Best peer")))
    for name in sorted(set(runs["graph"]), key=lambda name: (name in CHOSEN_ON, name)):
        cells = [name + ("" if name in CHOSEN_ON else " (held out)")]
        for own, peer in (ami.loc[(condition, name), ["CeeGCN", BEST]] for condition in CONDITIONS):
            cells += [f"{own:.2f}", f"**{peer:.2f}**" if own < peer - 0.01 else f"{peer:.2f}"]
        print_row(cells)

    nmi = runs.pivot_table("nmi", ["condition", "contender"], "graph")[list(WITH_WORDS)]
    print_header("NMI", *WITH_WORDS, "Mean")
    shown = [("Features", name) for name in (*VARIANTS, "Smoothing")]
    for row in [*shown, ("Shuffled features", "CeeGCN"), ("K given", "CeeGCN"), ("K given", "Leiden, raw")]:
        print_row([f"{row[1]} ({row[0].lower()})", *(f"{value:.3f}" for value in (*nmi.loc[row], nmi.loc[row].mean()))])

    auc = runs.groupby("contender")["auc"].mean()
    print(f"\nAUC on planted noise: noise_score {auc['CeeGCN']:.3f}, Jaccard overlap {auc['Leiden, raw']:.3f}")


def movielens() -> None:
    graph = engine.build_movielens_graph(DATA / "movielens" / "ml-100k")
    contenders = (
        {"CeeGCN": VARIANTS["CeeGCN"]}
        | PAPER
        | {name: PEERS[name] for name in ("Leiden, log", "Regularised spectral, log")}
    )
    summary = engine.compare(graph, {name: settings | {"k": 9} for name, settings in contenders.items()}).summary
    measures = ["acc", "f1", "ami", "modularity"]
    print_header("ML100K, K = 9", "Accuracy", "Macro F1", "AMI", "Modularity")
    for name, row in summary.iterrows():
        print_row([name, *(f"{row[measure, 'mean']:.3f}" for measure in measures)])
    one = score(graph, np.zeros(graph.n_nodes, dtype=int))
    print_row(["Every movie in one cluster", *(f"{one[measure]:.3f}" for measure in measures)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=Path, help="A CSV file that keeps the runs. Those in it are not made again.")
    path = parser.parse_args().runs
    runs = pd.read_csv(path) if path and path.exists() else pd.DataFrame(columns=["graph", "contender"])
    done = set(zip(runs["graph"], runs["contender"], strict=True))
    folders = sorted(DATA.glob("*graphs/*"), key=lambda folder: -(folder / "edges.csv").stat().st_size)
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # one graph a core
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for rows in pool.map(runs_on, folders, [done] * len(folders)):
            runs = pd.concat([runs, pd.DataFrame(rows)], ignore_index=True)
            if path:
                runs.to_csv(path, index=False)
    report(runs)
    movielens()


if __name__ == "__main__":
    main()
