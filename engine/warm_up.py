"""Compile the kernels into Numba's disk cache before anybody waits for them: `python -m engine.warm_up`."""

import numpy as np

from engine.clustering import cluster
from engine.core.graph import Graph
from engine.drawing import projection
from engine.hierarchy import coarsen


def clustering() -> None:
    """Also loads the libraries, which a worker then keeps."""
    ring = np.eye(12, k=1) + np.eye(12, k=2)
    cluster(Graph.from_scipy(ring, labels=np.arange(12) // 6), k=2, epochs=1)


def hierarchy() -> None:
    coarsen(np.eye(4, k=1)).spectrum()


def everything() -> None:
    clustering()
    hierarchy()
    projection.umap(np.random.default_rng(0).random((60, 4), dtype=np.float32), projection.UmapSettings())


if __name__ == "__main__":
    everything()
