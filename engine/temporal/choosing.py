"""Each node's likeliest cluster in one period, given its edges, the other nodes' clusters and the periods beside it."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine.numerics.compiling import compiled, inlined
from engine.numerics.threads import in_shares
from engine.temporal.flows import LOOSE, flow_counts, is_major
from engine.temporal.snapshot import Snapshot

MOVE_CHANCE = (0.01, 0.5)  # bounds on the estimated chance that a node changes cluster on its own
# One outing brings a node many edges, so they are not the independent evidence that the model takes them for. A period
# counts at most MAX_DOUBT nats against a cluster to which the node still has MIN_TOUCH of its weight.
MAX_DOUBT, MIN_TOUCH = 5.0, 0.1
NODES_PER_THREAD = 20_000


class _Priors(NamedTuple):
    """A row for each cluster of each side. The first row is for a node that a side does not know, and says nothing."""

    rows: np.ndarray  # (nodes, sides)
    scores: np.ndarray  # (rows, clusters): the weighted log-chance of each cluster
    starts: np.ndarray  # of each row's part of `usual`
    usual: np.ndarray  # the clusters that the row's members usually go to


def likeliest(snapshot: Snapshot, labels: np.ndarray, sides: Sequence[np.ndarray], steadiness: float) -> np.ndarray:
    """Among the clusters that a node has an edge to, or that its side's members usually go to; else `LOOSE`."""
    within, between, volumes = snapshot.rates(labels)
    graph = snapshot.weights.indptr, snapshot.weights.indices, snapshot.weights.data, snapshot.strengths
    cost = (within - between) / snapshot.total
    model = np.log(within / between), cost, volumes, np.argsort(volumes * cost)
    choose = partial(_likeliest, graph, labels, model, _priors(labels, sides, steadiness))
    return np.concatenate(in_shares(choose, np.arange(len(labels)), NODES_PER_THREAD))


def _priors(labels: np.ndarray, sides: Sequence[np.ndarray], steadiness: float) -> _Priors:
    rows = np.zeros((len(labels), len(sides)), int)
    scores, is_usual = [np.zeros((1, labels.max() + 1))], [np.zeros((1, labels.max() + 1), bool)]
    for number, side in enumerate(sides):
        counts = flow_counts(side, labels)
        usual = counts * is_major(counts)
        moving = np.clip(1 - usual.sum() / max(counts.sum(), 1), *MOVE_CHANCE)
        rows[:, number] = np.where(side >= 0, side + sum(map(len, scores)), 0)
        is_usual.append(usual > 0)
        elsewhere = moving / len(counts.T)
        if_usual, otherwise = steadiness * np.log([1 - moving + elsewhere, elsewhere])
        scores.append(np.where(is_usual[-1], if_usual, otherwise))
    of_row, clusters = np.nonzero(np.vstack(is_usual))
    starts = np.searchsorted(of_row, np.arange(sum(map(len, scores)) + 1))
    return _Priors(rows, np.vstack(scores), starts, clusters.copy())


@inlined
def _listed(cluster: int, candidates: np.ndarray, count: int, is_listed: np.ndarray) -> int:
    candidates[count] = cluster
    count += not is_listed[cluster]
    is_listed[cluster] = True
    return count


@compiled(nogil=True)
def _likeliest(graph: Any, labels: np.ndarray, model: Any, priors: _Priors, nodes: np.ndarray) -> np.ndarray:
    """A node's cost goes with its edges, and not with the number of clusters."""
    (starts, columns, weights, strengths), (worth, cost, volumes, cheapest_first) = graph, model
    rows, prior_scores, usual_starts, usual = priors
    chosen, links, scores = np.full(len(labels), LOOSE), np.zeros(len(volumes)), np.empty(len(volumes))
    candidates, is_listed = np.empty(len(volumes) + 1, np.int64), np.zeros(len(volumes), np.bool_)
    for node in nodes:
        strength, count = strengths[node], 0
        for entry in range(starts[node], starts[node + 1]):
            linked = labels[columns[entry]]
            if linked >= 0:
                links[linked] += weights[entry]
                count = _listed(linked, candidates, count, is_listed)
        for side in range(rows.shape[1]):
            for place in range(usual_starts[rows[node, side]], usual_starts[rows[node, side] + 1]):
                count = _listed(usual[place], candidates, count, is_listed)
        n_open = count
        # Two more may have the top score, from which doubt is reckoned: its own, and the cheapest of the rest.
        if labels[node] >= 0:
            count = _listed(labels[node], candidates, count, is_listed)
        rank = 0
        while rank < len(volumes) - 1 and is_listed[cheapest_first[rank]]:
            rank += 1
        count = _listed(cheapest_first[rank], candidates, count, is_listed)
        top, best = -np.inf, -np.inf
        for place in range(count):
            cluster = candidates[place]
            others = volumes[cluster] - strength * (cluster == labels[node])
            scores[cluster] = links[cluster] * worth[cluster] - strength * others * cost[cluster]
            top = max(top, scores[cluster])
        for place in range(n_open):
            cluster = candidates[place]
            score = scores[cluster]
            if links[cluster] >= MIN_TOUCH * strength:
                score = max(score, top - MAX_DOUBT)
            for side in range(rows.shape[1]):
                score += prior_scores[rows[node, side], cluster]
            if score > best or (score == best and cluster < chosen[node]):
                chosen[node], best = cluster, score
        for place in range(count):
            links[candidates[place]], is_listed[candidates[place]] = 0, False
    return chosen[nodes]
