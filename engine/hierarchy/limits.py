"""How large a graph each method takes. The spectral hierarchy and random merging take any."""

import numpy as np
from scipy import sparse

MAX_HCCG_NODES = 50_000
MAX_HCCG_PAIRS = 450_000_000  # that share a neighbour; every graph of up to 30,000 nodes is within it
MAX_KMEANS_NODES = 25_000


def hccg_refusal(adjacency: sparse.csr_array) -> str | None:
    """Why HCCG cannot take this graph, if it cannot."""
    size, degrees = adjacency.shape[0], np.diff(adjacency.indptr).astype(float)
    pairs = np.minimum(adjacency.astype(bool) @ degrees, size).sum() / 2
    if size > MAX_HCCG_NODES:
        cause = f"{MAX_HCCG_NODES:,} nodes, and this graph has {size:,}"
    elif pairs > MAX_HCCG_PAIRS:
        cause = f"{MAX_HCCG_PAIRS:,} pairs of nodes that share a neighbour, and this graph has up to {pairs:,.0f}"
    else:
        return None
    return f'HCCG takes at most {cause}. Use the spectral hierarchy (method "spectral"), which has no such limit.'
