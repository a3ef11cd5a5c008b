"""Coarse-graining beside SciPy: `python -m benchmarks.hierarchy [trees] [curves] [scale] [quality]`."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import igraph
import numpy as np
from scipy import linalg, sparse
from scipy.cluster import hierarchy
from scipy.sparse import csgraph
from scipy.spatial import distance

import engine
from benchmarks.harness import DATA, best_seconds, in_fresh_process, peak_bytes, print_header, print_row
from engine import warm_up
from engine.core import cache
from engine.core.graph import Graph
from engine.hierarchy import Hierarchy, curves_by_method
from engine.hierarchy.settings import COMPARED
from engine.hierarchy.tree import curve_sizes

LARGE = {
    "Barabási–Albert": lambda nodes: igraph.Graph.Barabasi(nodes, 5),
    "Watts–Strogatz": lambda nodes: igraph.Graph.Watts_Strogatz(1, nodes, 5, 0.1),
    "Ring lattice": lambda nodes: igraph.Graph.Watts_Strogatz(1, nodes, 5, 0),
    "Random regular": lambda nodes: igraph.Graph.K_Regular(nodes, 10),
    "Erdős–Rényi, degree 200": lambda nodes: igraph.Graph.Erdos_Renyi(nodes, m=100 * nodes),
}


def afresh(work: Callable[..., Any], *args: Any, repeats: int = 3) -> float:
    def uncached() -> None:
        cache.clear()
        work(*args)

    return best_seconds(uncached, repeats)


def pdist_tree(graph: Graph) -> None:
    hierarchy.linkage(distance.pdist(graph.adjacency.toarray() > 0, "jaccard"), "average")


def product_tree(graph: Graph) -> None:
    """The quickest that SciPy offers: shared neighbours from a sparse product."""
    links = graph.adjacency.astype(bool).astype(float)
    shared = sparse.triu(links @ links, k=1, format="coo")
    (row, column), size = (ends.astype(np.int64) for ends in shared.coords), graph.n_nodes
    distances = np.ones(size * (size - 1) // 2)
    unions = graph.degrees[row] + graph.degrees[column] - shared.data
    distances[row * (2 * size - row - 3) // 2 + column - 1] -= shared.data / unions
    hierarchy.linkage(distances, "average")


def dense_curve(tree: Hierarchy) -> None:
    for size in curve_sizes(tree.n_nodes):
        coarse = tree.coarse_graph(size)
        linalg.eigvalsh(csgraph.laplacian(coarse.weights.toarray()) / np.sqrt(np.outer(coarse.sizes, coarse.sizes)))


def trees() -> None:
    print_header("HCCG tree", "Shoal", "`pdist` and `linkage`", "Sparse product and `linkage`")
    graphs = {
        "Barabási–Albert, 3,000 nodes": engine.example_graph("barabasi_albert", nodes=3_000),
        "Erdős–Rényi, 3,000 nodes, p = 0.05": engine.example_graph("erdos_renyi", nodes=3_000),
        "Erdős–Rényi, 3,000 nodes, p = 0.2": engine.example_graph("erdos_renyi", nodes=3_000, probability=0.2),
        "Barabási–Albert, 20,000 nodes": engine.example_graph("barabasi_albert", nodes=20_000),
    }
    for name, graph in graphs.items():
        ours = afresh(engine.coarsen, graph)
        slow = afresh(pdist_tree, graph, repeats=1) if graph.n_nodes <= 3_000 else None
        peers = (
            f"{peer:.2f} s ({peer / ours:.1f}×)" if peer else ""
            for peer in (slow, afresh(product_tree, graph, repeats=1))
        )
        print_row([name, f"{ours:.3f} s", *peers])


def curves() -> None:
    print_header("MovieLens 100K", "Tree and 20-point curve", "The curve alone by `eigvalsh`")
    graph = engine.build_movielens_graph(DATA / "movielens" / "ml-100k")
    for method in ("hccg", "spectral"):
        ours = afresh(lambda method: engine.coarsen(graph, method).spectrum(), method)
        peer = afresh(dense_curve, engine.coarsen(graph, method))
        print_row([COMPARED[method], f"{ours:.2f} s", f"{peer:.2f} s ({peer / ours:.1f}×)"])


def large_tree(method: str, family: str, nodes: int) -> list[str]:
    graph = Graph.from_scipy(LARGE[family](nodes).get_adjacency_sparse())
    seconds = afresh(partial(engine.coarsen, graph, method), repeats=1)
    return [
        COMPARED[method],
        family,
        f"{nodes:,}",
        f"{graph.n_edges:,}",
        f"{seconds:.1f} s",
        f"{peak_bytes() / 1e9:.1f} GB",
    ]


def scale() -> None:
    print_header("Method", "Graph", "Nodes", "Edges", "Time", "Peak memory")
    for family in ("Barabási–Albert", "Erdős–Rényi, degree 200"):
        print_row(in_fresh_process(large_tree, "hccg", family, 20_000))
    for family in ("Barabási–Albert", "Watts–Strogatz", "Ring lattice", "Random regular"):
        print_row(in_fresh_process(large_tree, "spectral", family, 100_000))


def quality() -> None:
    """The worst error in λ₂ and in λ_max over five seeds."""
    print_header("Graph of 1,000 nodes", "Size", *COMPARED.values())
    cases: dict[str, Callable[..., Graph]] = {
        "Watts–Strogatz, k = 4, p = 0.1": partial(engine.example_graph, "watts_strogatz"),
        "Watts–Strogatz, k = 10, p = 0.1": partial(engine.example_graph, "watts_strogatz", neighbours=10),
        "Erdős–Rényi, p = 0.05": partial(engine.example_graph, "erdos_renyi"),
        "Barabási–Albert, m = 3": partial(engine.example_graph, "barabasi_albert"),
    }
    for name, make in cases.items():
        for size in (600, 200, 100):
            runs = [curves_by_method(engine.coarsen(make(seed=seed)), [size]) for seed in range(5)]
            worst = np.abs([run[["lambda_2_error", "lambda_max_error"]] for run in runs]).max(axis=0)
            print_row([name, size, *(f"{low:.1%}, {high:.1%}" for low, high in worst)])


if __name__ == "__main__":
    warm_up.hierarchy()
    for part in (trees, curves, scale, quality):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
