"""Where to draw each node of a connected graph."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph


def node_positions(adjacency: sparse.csr_array) -> np.ndarray:
    """The usual drawing samples a large graph; a node that it leaves out stands at the nearest one that it drew."""
    from engine.drawing.layout import drawing

    drawn = drawing(adjacency)
    _, _, nearest_drawn = csgraph.dijkstra(
        adjacency, indices=drawn.nodes, unweighted=True, min_only=True, return_predecessors=True
    )
    xy = np.empty((adjacency.shape[0], 2))
    xy[drawn.nodes] = drawn.xy
    return xy[nearest_drawn]
