"""The timeline against Leiden on each period, on simulated fleets; and its speed. `python -m benchmarks.timeline`"""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

import engine
from benchmarks.harness import DATA, print_header, print_row
from engine.core.graph import edges_of
from engine.numerics.igraphs import igraph_of, seeded
from engine.sources.builtin import fleets
from engine.temporal.periods import adjacencies
from tests import simulated_contacts

SEEDS = range(30, 40)
Case = tuple[engine.Graph, np.ndarray, list[tuple[int, str]]]  # with each day's true fleets, and the planted events


def at_sea(seed: int, events: bool, **settings: float) -> Case:
    graph = engine.example_graph("fleets", seed=seed, events=events, **settings)  # type: ignore[arg-type]
    planted = [
        (fleets.MERGE_DAY, "merge"),
        (fleets.BIRTH_DAY, "birth"),
        (fleets.SPLIT_DAY, "split"),
        (fleets.DEATH_DAY, "death"),
    ]
    return graph, fleets.memberships(graph.n_nodes, events), planted * events


def in_contact(seed: int, events: bool, **settings: object) -> Case:
    table, truth, _ = simulated_contacts.contacts(seed, events, **settings)
    graph = engine.Graph.from_pandas(table)
    return graph, truth[:, graph.ids.astype(int)], simulated_contacts.EVENTS * events


CASES: dict[str, Callable[[int, bool], Case]] = {
    "Tracks: the built-in fleets": at_sea,
    "Tracks, every report received": partial(at_sea, reception=1),
    "Contacts, 7 a day": in_contact,
    "Contacts, 5 a day": partial(in_contact, degree=5),
    "Contacts, 12 a day, half of them at random": partial(in_contact, degree=12, mixing=0.5),
    "Contacts, fleets of 20 to 300": partial(in_contact, sizes=(300, 25, 20, 80, 40, 30), degree=10),
}


def leiden_alone(days: engine.Timeline) -> np.ndarray:
    """igraph's, run to convergence. Matching the periods' clusters would not change their AMI."""
    found = []
    for adjacency in adjacencies(days.graph, *(pd.Index(days.periods[bound]) for bound in ("period", "end"))):
        source, target, weight = edges_of(adjacency)
        with seeded(0):
            network = igraph_of(days.graph.n_nodes, source, target)
            found.append(network.community_leiden("modularity", weight.tolist(), n_iterations=-1).membership)
    return np.array(found)


def quality() -> None:
    print_header("Simulation", "AMI", "Leiden's", "Events found", "Others", "Defections found", "Events when steady")
    for name, make in CASES.items():
        rows = []
        for seed in SEEDS:
            graph, truth, planted = make(seed, True)
            days = engine.timeline(graph, "1D")
            present = days.clusters > -2
            scores = [
                np.mean(
                    [adjusted_mutual_info_score(a[on], b[on]) for a, b, on in zip(truth, found, present, strict=True)]
                )
                for found in (days.clusters, leiden_alone(days))
            ]
            found = list(zip(days.happenings["period"], days.happenings["event"], strict=True))
            hits = len(set(found) & set(planted))
            defectors = _defectors(truth)
            caught = np.isin(defectors, days.moves.query("how == 'alone'").index).sum()
            steady = len(engine.timeline(make(seed, False)[0], "1D").events)
            rows.append([*scores, hits, len(planted), len(found) - hits, caught, len(defectors), steady])
        ours, theirs, *counts = np.sum(rows, axis=0)
        hits, planted, others, caught, defections, steady = map(int, counts)  # type: ignore[assignment]
        means = [f"{total / len(SEEDS):.3f}" for total in (ours, theirs)]
        print_row([name, *means, f"{hits} of {planted}", others, f"{caught} of {defections}", steady])


def _defectors(truth: np.ndarray) -> np.ndarray:
    """The nodes that change fleet in a group of three."""
    day, node = np.nonzero((truth[1:] != truth[:-1]) & (truth[1:] >= 0))
    return node[np.bincount(day)[day] == fleets.DEFECTORS]


def speed() -> None:
    started = time.perf_counter()
    graph = engine.build_graph(
        DATA / "ais" / "china_fishing_oct02-06.csv.gz", vessel="渔船ID", speed="速度", time_format="%m%d %H:%M:%S"
    )
    read = time.perf_counter()
    days = engine.timeline(graph, "1D")
    print(f"{days!r}: {read - started:.1f} s to read, {time.perf_counter() - read:.1f} s for the timeline")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["speed", "quality"]:
        {"speed": speed, "quality": quality}[part]()
