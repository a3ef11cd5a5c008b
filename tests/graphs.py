"""Small graphs with known answers, for any test."""

import numpy as np
from scipy import sparse

from engine import Graph


def planted(sizes, inside=0.5, outside=0.03, seed=0):
    random, labels = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    same = labels[:, None] == labels
    upper = np.triu(random.random(same.shape) < np.where(same, inside, outside), 1) * random.integers(1, 6, same.shape)
    return Graph.from_scipy(upper, labels=labels)


def with_pieces(graph, pairs, isolated):
    blocks = [graph.adjacency, *[np.array([[0, 9], [9, 0]])] * pairs, np.zeros((isolated, isolated))]
    return Graph.from_scipy(sparse.block_diag(blocks))
