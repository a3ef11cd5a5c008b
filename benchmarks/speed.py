"""Attention and training against PyG's GATConv, with peak memory: `python -m benchmarks.speed [--device cuda]`.

Every figure comes from a process of its own. GATConv and the plain path need about 20 GB on the largest graphs.
"""

import argparse
import concurrent.futures
import contextlib
import functools
import subprocess
import sys
from collections.abc import Callable
from typing import Any
from unittest import mock

import numpy as np
import psutil
import torch

import engine
from benchmarks.harness import DATA, best_seconds, in_fresh_process, peak_bytes, print_header, print_row
from engine import warm_up
from engine.ceegcn import attention, model
from engine.ceegcn.settings import CeeGCNSettings
from engine.core import cache
from engine.core.graph import Graph
from engine.core.scores import modularity
from engine.numerics.leiden import Leiden
from engine.numerics.memory import allow_tuning, reusing_memory

WIDTH, HEADS, LAYERS, EPOCHS = 32, 8, 3, CeeGCNSettings().epochs


def planted(nodes: int, degree: int) -> Graph:
    return engine.example_graph("planted", nodes=nodes, degree=degree, clusters=10)


def skewed() -> Graph:
    """Degrees follow a power law, with hubs of over ten thousand neighbours."""
    random, nodes = np.random.default_rng(0), 50_000
    appeal = np.arange(1, nodes + 1) ** -0.8
    source, target = random.choice(nodes, (2, 550_000), p=appeal / appeal.sum())
    return Graph.from_edges([str(node) for node in range(nodes)], source, target, np.ones(len(source)))


GRAPHS: dict[str, tuple[Callable[[], Graph], int]] = {
    "ML100K": (lambda: engine.build_movielens_graph(DATA / "movielens" / "ml-100k"), 9),
    "Dense: simulated vessels": (lambda: engine.example_graph("vessels"), 4),
    "Skewed: 50,000 nodes": (skewed, 10),
    "pubmed": (lambda: engine.read_graph(DATA / "more_graphs/pubmed/edges.csv"), 3),
    "coauthor_cs": (lambda: engine.read_graph(DATA / "more_graphs/coauthor_cs/edges.csv"), 15),
    "20,000 nodes, 0.2M edges": (functools.partial(planted, 20_000, 20), 10),
    "10,000 nodes, 0.2M edges": (functools.partial(planted, 10_000, 40), 10),
    "100,000 nodes, 2M edges": (functools.partial(planted, 100_000, 40), 10),
    "100,000 nodes, 1M edges": (functools.partial(planted, 100_000, 20), 10),
    "1M nodes, 10M edges": (functools.partial(planted, 1_000_000, 20), 10),
}
UNKNOWN_K_GRAPHS = ("ML100K", "pubmed", "coauthor_cs", "20,000 nodes, 0.2M edges", "Skewed: 50,000 nodes")
LEIDEN_GRAPHS = ("coauthor_cs", "Skewed: 50,000 nodes", "100,000 nodes, 1M edges", "1M nodes, 10M edges")
LAYER_GRAPHS = ("ML100K", "Dense: simulated vessels", "Skewed: 50,000 nodes", "100,000 nodes, 2M edges")


def timed(work: Callable[[], Any], device: str, repeats: int) -> float:
    def to_the_end() -> None:
        work()
        if device == "cuda":
            torch.cuda.synchronize()

    return best_seconds(to_the_end, repeats)


def peak(device: str) -> int:
    return torch.cuda.max_memory_allocated() if device == "cuda" else peak_bytes()


def layer_step(graph: Graph, kind: str, device: str, layers: int = 1) -> Callable[[], None]:
    """Forward and backward through whole layers: projections, attention and the mixing of heads."""
    looped = model.with_self_loops(graph.adjacency, "max")
    hoods, random = model.neighbourhoods(looped, "log", torch.device(device)), torch.Generator().manual_seed(0)
    features = torch.randn(graph.n_nodes, WIDTH, generator=random).to(device).requires_grad_()
    stages: list[Callable[[torch.Tensor], torch.Tensor]]
    if kind == "GATConv":
        from torch_geometric.nn import GATConv

        convolutions = torch.nn.ModuleList(
            GATConv(WIDTH, WIDTH, HEADS, concat=False, add_self_loops=False) for _ in range(layers)
        )
        links = torch.stack([hoods.columns.long(), hoods.rows])
        stages = [functools.partial(convolution, edge_index=links) for convolution in convolutions.to(device)]
    else:
        layer = model.Layer(WIDTH, CeeGCNSettings(), random).to(device)
        stages = [lambda h: layer(model.centred_unit(h), hoods).embedding]

    def step() -> None:
        with contextlib.ExitStack() as stack:
            if kind == "plain":
                stack.enter_context(mock.patch.object(attention, "default_path", lambda _: "plain"))
            functools.reduce(lambda h, stage: stage(h), stages, features).square().mean().backward()

    return step


def one_layer(graph: Graph, kind: str, device: str) -> tuple[float, int]:
    """Seconds, and the memory that the step takes beyond the graph and the libraries."""
    layer_step(engine.example_graph("karate"), kind, device)()
    step = layer_step(graph, kind, device)
    before = torch.cuda.memory_allocated() if device == "cuda" else psutil.Process().memory_info().rss
    first, used = timed(step, device, 1), peak(device) - before
    if first > 5:
        return first, used
    allow_tuning()
    with reusing_memory():  # peers get the same allocator setting
        return timed(step, device, int(np.clip(2 / first, 2, 50))), used


def whole_run(graph: Graph, k: int | None, device: str) -> tuple[float, int, float | None]:
    """Warm, but with nothing reused."""
    warm_up.clustering()
    allow_tuning()  # as the dashboard and the command do
    results: list[engine.Result] = []
    settings: dict[str, Any] = {"device": device}

    def afresh() -> None:
        cache.clear()
        results[:] = [engine.cluster(graph, k, **settings)]

    first = timed(afresh, device, 1)
    return min(first, timed(afresh, device, 2)) if first < 10 else first, peak(device), results[0].scores.get("ami")


def gat_training(graph: Graph, device: str) -> float:
    """As many epochs as Shoal trains, reckoned from the quickest of five."""
    allow_tuning()
    with reusing_memory():
        return EPOCHS * timed(layer_step(graph, "GATConv", device, LAYERS), device, 5)


def leiden_scan(graph: Graph) -> float:
    """igraph's Leiden at 13 resolutions from 1/8 to 8, with its default two iterations."""
    network, weights = graph.to_igraph(), graph.edges.weight.tolist()
    return best_seconds(
        lambda: [network.community_leiden("modularity", weights, r) for r in np.geomspace(1 / 8, 8, 13)], 2
    )


def one_leiden(graph: Graph, device: str | None) -> tuple[float, float]:
    """Seconds and modularity, as means over three seeds. Without a device, nodes move in turn."""
    leiden = Leiden(graph.adjacency, torch.device(device) if device else None)
    runs = [functools.partial(leiden.partition, 1.0, np.random.SeedSequence(seed), 1) for seed in range(3)]
    quality = np.mean([modularity(graph.adjacency, run()) for run in runs])
    return float(np.mean([best_seconds(run, 1) for run in runs])), float(quality)


def attempt(function: Callable[..., Any], *args: Any) -> Any:
    try:
        return in_fresh_process(function, *args)
    except (concurrent.futures.BrokenExecutor, torch.OutOfMemoryError):
        return None


def layer_table(graphs: dict[str, Graph], device: str) -> None:
    print_header("One layer, forward and backward", "Shoal", "GATConv", "Plain path", "Memory: Shoal", "GATConv")
    for name in (name for name in graphs if name in LAYER_GRAPHS):
        ours, gat, plain = (attempt(one_layer, graphs[name], kind, device) for kind in ("fused", "GATConv", "plain"))
        peers = [
            f"{peer[0] * 1e3:,.0f} ms ({peer[0] / ours[0]:.0f}×)" if peer else "out of memory" for peer in (gat, plain)
        ]
        memory = f"{gat[1] / 1e6:,.0f} MB ({gat[1] / max(ours[1], 1):.0f}×)" if gat else ""
        print_row([name, f"{ours[0] * 1e3:,.1f} ms", *peers, f"{ours[1] / 1e6:,.0f} MB", memory])


def run_table(graphs: dict[str, Graph], device: str) -> None:
    print_header("Whole `engine.cluster`", "Shoal", "Peak memory", "AMI", f"{EPOCHS} epochs of GATConv")
    for name, graph in graphs.items():
        seconds, memory, ami = in_fresh_process(whole_run, graph, GRAPHS[name][1], device)
        gat = attempt(gat_training, graph, device) if graph.n_edges < 150_000 else None
        peer = f"{gat:,.1f} s ({gat / seconds:.0f}×)" if gat else "not run"
        print_row([name, f"{seconds:.2f} s", f"{memory / 1e9:.2f} GB", "" if ami is None else f"{ami:.2f}", peer])


def unknown_k_table(graphs: dict[str, Graph], device: str) -> None:
    print_header("With no K", "Shoal", "igraph's Leiden at 13 resolutions")
    for name in (name for name in graphs if name in UNKNOWN_K_GRAPHS):
        seconds, peer = in_fresh_process(whole_run, graphs[name], None, device)[0], leiden_scan(graphs[name])
        print_row([name, f"{seconds:.2f} s", f"{peer:.2f} s ({peer / seconds:.2f}×)"])


def leiden_table(graphs: dict[str, Graph], device: str) -> None:
    print_header("One run of Leiden", "One core", "Modularity", f"In batches on {device}", "Modularity")
    for name in (name for name in graphs if name in LEIDEN_GRAPHS):
        in_turn, batched = (in_fresh_process(one_leiden, graphs[name], where) for where in (None, device))
        speed = f"{batched[0]:.2f} s ({in_turn[0] / batched[0]:.1f}×)"
        print_row([name, f"{in_turn[0]:.2f} s", f"{in_turn[1]:.3f}", speed, f"{batched[1]:.3f}"])


TABLES = {"layer": layer_table, "run": run_table, "no-k": unknown_k_table, "leiden": leiden_table}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--only", nargs="+", default=[""], help="Only the graphs whose names hold one of these.")
    parser.add_argument("--table", choices=TABLES, help="Only one of the tables.")
    arguments = parser.parse_args()
    graphs = {name: make() for name, (make, _) in GRAPHS.items() if any(part in name for part in arguments.only)}
    for name, table in TABLES.items():
        if arguments.table in (None, name):
            table(graphs, arguments.device)
    importing = best_seconds(lambda: subprocess.run([sys.executable, "-c", "import engine"], check=True))
    print(f"\nStarting Python and `import engine`: {importing:.2f} s")


if __name__ == "__main__":
    main()
