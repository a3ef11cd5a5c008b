"""Positions for a picture of a graph. Big graphs are sampled, and dense ones thinned to their strongest edges."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from engine.core.cache import stage
from engine.core.graph import Graph, edges_of, entry_rows, induced, numbered_by_size
from engine.numerics.threads import thread_count
from engine.numerics.weights import rescaled, with_values

MAX_NODES = 3_000
SAMPLE_SIZE = 1_500  # of a graph with more
MAX_EDGES = 4_000
SPRINGS_PER_NODE = 8  # how many of its edges place a node
SEPARATION_ROUNDS = 30
ASPECT = 1.3


@dataclass(frozen=True)
class Drawing:
    nodes: np.ndarray  # those that are drawn
    xy: np.ndarray  # (drawn, 2), about −1 to 1
    source: np.ndarray  # the edges that are drawn, as positions in `nodes`
    target: np.ndarray
    note: str  # what was left out, if anything

    def including(self, nodes: np.ndarray, everywhere: np.ndarray) -> "Drawing":
        """With these nodes too, at their places in `all_positions`."""
        return replace(self, nodes=np.r_[self.nodes, nodes], xy=np.vstack([self.xy, everywhere[nodes]]))


def sample(n_nodes: int, size: int) -> np.ndarray:
    """Ascending nodes. A smaller sample is part of a larger one, so that views of a big graph show the same nodes."""
    return np.sort(np.random.default_rng(0).permutation(n_nodes)[:size])


@stage
def drawing(adjacency: sparse.csr_array) -> Drawing:
    n_nodes, n_edges = adjacency.shape[0], adjacency.nnz // 2
    weights = rescaled(adjacency, "balanced") if n_edges else adjacency
    nodes = sample(n_nodes, SAMPLE_SIZE if n_nodes > MAX_NODES else n_nodes)
    shown = induced(weights, nodes)
    if n_nodes > MAX_NODES:
        springs = _nearest_neighbours(_diffused(weights)[nodes])  # a sample keeps too few edges to go by
    else:
        springs = _strongest_edges(_weighted_by_similarity(shown), SPRINGS_PER_NODE)
    if shown.nnz // 2 > MAX_EDGES:
        shown = _strongest_edges(shown, max(1, min(SPRINGS_PER_NODE, MAX_EDGES // len(nodes))))
    note = ""
    if len(nodes) < n_nodes:
        note = f"A random {len(nodes):,} of {n_nodes:,} nodes, placed by their ties in the whole graph."
    elif shown.nnz < adjacency.nnz:
        note = f"Each node's strongest edges are drawn: {shown.nnz // 2:,} of {n_edges:,}."
    return Drawing(nodes, _components_side_by_side(springs), *edges_of(shown)[:2], note)


@stage
def all_positions(adjacency: sparse.csr_array) -> np.ndarray:
    """(nodes, 2). A node that the drawing leaves out goes near the drawn one that it is most like."""
    drawn = drawing(adjacency)
    if len(drawn.nodes) == adjacency.shape[0]:
        return drawn.xy
    points = _diffused(rescaled(adjacency, "balanced"))
    nearest = KDTree(points[drawn.nodes]).query(points, eps=1, workers=thread_count())[1]
    return drawn.xy[nearest] + np.random.default_rng(0).normal(0, 0.015, (len(points), 2))


def marker_sizes(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """Diameters in pixels: smaller in a crowd, and larger for stronger nodes."""
    strengths = graph.strengths[nodes]
    relative = np.sqrt(strengths / (np.quantile(strengths, 0.9) or 1)).clip(0, 1.5)
    return (np.clip(210 / np.sqrt(len(nodes)), 5, 18) * (0.6 + 0.6 * relative)).round(1)


def _strongest_edges(weights: sparse.csr_array, each: int) -> sparse.csr_array:
    """Each node's heaviest edges, and a spanning tree so that nothing falls apart. Ties fall at random."""
    rows = entry_rows(weights)
    cost = (1 + 1e-3 * np.random.default_rng(0).random(weights.nnz)) / weights.data
    rank = np.empty(weights.nnz, dtype=int)
    rank[np.lexsort((cost, rows))] = np.arange(weights.nnz) - weights.indptr[rows]
    chosen = with_values(weights, rank < each) + csgraph.minimum_spanning_tree(with_values(weights, cost))
    return sparse.csr_array(weights * ((chosen + chosen.T) > 0)).sorted_indices()


def _diffused(weights: sparse.csr_array, steps: int = 12) -> np.ndarray:
    """Random values smoothed over the graph, as unit rows: nodes with like surroundings end up close."""
    values = np.random.default_rng(0).standard_normal((weights.shape[0], 12), dtype=np.float32)
    strengths = weights.sum(axis=1).astype(np.float32)[:, None] + np.float32(1e-6)
    for _ in range(steps):
        values = 0.1 * values + weights @ values / strengths
    values -= np.median(values, axis=0)
    return values / (np.linalg.norm(values, axis=1, keepdims=True) + 1e-30)


def _weighted_by_similarity(weights: sparse.csr_array) -> sparse.csr_array:
    """Edges pull harder between nodes with like surroundings, or a well-mixed graph would be drawn as a ball."""
    points, rows = _diffused(weights, steps=5), entry_rows(weights)
    cosines = sum(column[rows] * column[weights.indices] for column in points.T)
    return with_values(weights, weights.data * (0.03 + ((1 + cosines) / 2) ** 5))


def _nearest_neighbours(points: np.ndarray) -> sparse.csr_array:
    """With one weak spring at random for each point, which keeps the groups in one picture."""
    size, random = len(points), np.random.default_rng(0)
    points = points + random.normal(0, 0.05, points.shape)  # or a tight group's chance differences would unroll it
    others = np.c_[KDTree(points).query(points, SPRINGS_PER_NODE)[1], random.permutation(size)]
    strengths = np.tile([*[1] * SPRINGS_PER_NODE, 0.01], size)
    springs = sparse.csr_array(
        (strengths, (np.repeat(np.arange(size), SPRINGS_PER_NODE + 1), others.ravel())), (size, size)
    )
    return springs + springs.T


def _components_side_by_side(springs: sparse.csr_array) -> np.ndarray:
    """Each component is laid out alone, in a square whose area follows its size; the squares fill columns."""
    components = numbered_by_size(csgraph.connected_components(springs, directed=False)[1])
    sides = np.sqrt(np.bincount(components))
    height = max(sides[0], np.sqrt(len(components) / ASPECT))
    xy, left, top, column_width = np.zeros((len(components), 2)), 0.0, 0.0, sides[0]
    for number, side in enumerate(sides):
        if top + side > height * 1.001:
            left, top, column_width = left + column_width, 0.0, side
        members = np.flatnonzero(components == number)
        inside = _force_directed(induced(springs, members)) * (side - 0.6) / 2 if len(members) > 1 else 0
        xy[members] = inside + np.array([left + column_width / 2, -top - side / 2])
        top += side
    xy -= (xy.min(0) + xy.max(0)) / 2
    return xy / max(np.abs(xy).max(), 1e-9)


def _force_directed(springs: sparse.csr_array) -> np.ndarray:
    """Fruchterman and Reingold's layout, within the unit circle."""
    from engine.numerics.igraphs import igraph_of, seeded

    size, (source, target, weight) = springs.shape[0], edges_of(springs)
    stiffness = (weight / weight.mean()) ** 0.6
    rounds = int(np.clip(4e8 // size**2, 100, 500))  # a round costs size²
    with seeded(0):
        placed = igraph_of(size, source, target).layout_fruchterman_reingold(
            stiffness.tolist(), niter=rounds, grid=False
        )
    xy = np.array(placed.coords)
    xy -= xy.mean(0)
    radii = np.linalg.norm(xy, axis=1, keepdims=True) + 1e-9
    rim = np.quantile(radii, 0.95)  # a few stragglers would otherwise shrink everything else
    drawn_in = rim + 0.15 * rim * np.tanh((radii - rim) / rim * 4)
    xy *= np.where(radii > rim, drawn_in / radii, 1)
    return _without_overlaps(xy / np.abs(xy).max())


def _without_overlaps(xy: np.ndarray) -> np.ndarray:
    """Nudge apart the nodes that would hide each other."""
    room = min(0.85 / np.sqrt(len(xy)), 0.11)
    for _ in range(SEPARATION_ROUNDS):
        one, other = KDTree(xy).query_pairs(room, output_type="ndarray").T
        apart = xy[one] - xy[other]
        gaps = np.linalg.norm(apart, axis=1, keepdims=True) + 1e-9
        half_overlaps = apart * ((room - gaps) / gaps / 2)
        push = np.zeros_like(xy)
        np.add.at(push, one, half_overlaps)
        np.add.at(push, other, -half_overlaps)
        xy = xy + push.clip(-room / 2, room / 2)
    return xy / np.abs(xy).max()
