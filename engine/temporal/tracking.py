"""Following clusters from period to period: their lasting numbers, and their births, deaths, merges and splits."""

from typing import NamedTuple

import numpy as np

from engine.temporal.flows import LOOSE, compact, flow_counts, is_major, is_most_of

MIN_TURNOUT = 0.45  # a flow that carries a cluster on has this share of it, where everybody turns up


class Event(NamedTuple):
    period: int  # the first one after the change
    event: str
    cluster: int
    others: tuple[int, ...]  # those that joined it, or broke away from it
    nodes: int  # in those others, or else in the cluster itself


def track(labels: np.ndarray) -> tuple[np.ndarray, list[Event]]:
    """`labels` is (periods, nodes), with each period numbered on its own."""
    tracker = _Tracker(labels.shape[1])
    numbered = np.stack([tracker.follow(period, clusters) for period, clusters in enumerate(labels)])
    for number, members in enumerate(tracker.members):
        ended = tracker.last_period[number] + 1
        if ended < len(labels) and number not in tracker.absorbed:
            tracker.events.append(Event(ended, "death", number, (), len(members)))
    return numbered, sorted(tracker.events)


class _Tracker:
    """A cluster that is away for a while and comes back has neither died nor been born."""

    def __init__(self, n_nodes: int) -> None:
        self.seen = np.full(n_nodes, LOOSE)  # each node's latest cluster
        self.present = np.empty(0, dtype=int)  # the nodes in a cluster in the period before
        self.members: list[np.ndarray] = []  # of each cluster, when it was last there
        self.last_period: dict[int, int] = {}
        self.absorbed: set[int] = set()
        self.events: list[Event] = []

    def follow(self, period: int, labels: np.ndarray) -> np.ndarray:
        """The period's clusters under their lasting numbers."""
        if labels.max() < 0:
            return labels
        sizes, earlier = np.bincount(labels[labels >= 0]), np.unique(self.seen[self.seen >= 0])
        counts = flow_counts(compact(self.seen), labels)[: len(earlier)]
        former_sizes = np.array([len(self.members[number]) for number in earlier])
        returned, known = (labels[self.present] >= 0).sum() / max(len(self.present), 1), counts.sum() / sizes.sum()
        self.present = np.flatnonzero(labels >= 0)
        # A cluster of newcomers is new, though a few old hands are in it, and so is one that a few stragglers start.
        goes_into = is_most_of(counts, 1) & (counts >= MIN_TURNOUT * returned * former_sizes[:, None])
        comes_from = is_most_of(counts, 0) & (counts >= MIN_TURNOUT * known * sizes)
        numbers = self._inherited(counts * (goes_into | comes_from), earlier, len(sizes))
        for heir in np.flatnonzero(numbers >= 0):
            # Where a merged cluster falls apart again, its number goes to the part that had it before.
            parts = np.flatnonzero(comes_from[earlier == numbers[heir]][0] & (numbers < 0))
            if len(parts) and self._number_for(np.flatnonzero(labels == heir), {*earlier}) < len(self.members):
                numbers[parts[sizes[parts].argmax()]], numbers[heir] = numbers[heir], -1
        heirs = numbers.copy()
        for cluster in sorted(np.flatnonzero(numbers < 0).tolist(), key=lambda cluster: -sizes[cluster]):
            numbers[cluster] = self._number_for(np.flatnonzero(labels == cluster), taken={*numbers, *earlier})
            if numbers[cluster] == len(self.members):
                self.members.append(np.empty(0, dtype=int))
                if period and not comes_from[:, cluster].any():
                    self.events.append(Event(period, "birth", int(numbers[cluster]), (), int(sizes[cluster])))
        for row, number in enumerate(earlier.tolist()):
            if len(parts := np.flatnonzero(comes_from[row] & (heirs < 0))):
                broke_away = tuple(sorted(numbers[parts].tolist()))
                self.events.append(Event(period, "split", number, broke_away, int(sizes[parts].sum())))
        for cluster, number in enumerate(numbers.tolist()):
            if len(rows := np.flatnonzero(goes_into[:, cluster] & ~np.isin(earlier, numbers))):
                joined = tuple(earlier[rows].tolist())
                self.events.append(Event(period, "merge", number, joined, int(counts[rows, cluster].sum())))
                self.absorbed |= set(joined)
                self.seen[np.isin(self.seen, joined)] = number
            self.members[number], self.last_period[number] = np.flatnonzero(labels == cluster), period
        self.absorbed -= set(numbers.tolist())
        numbered = np.where(labels >= 0, numbers[labels.clip(0)], labels)
        self.seen = np.where(numbered >= 0, numbered, self.seen)
        return numbered

    @staticmethod
    def _inherited(flows: np.ndarray, earlier: np.ndarray, count: int) -> np.ndarray:
        """Each cluster's number, or −1. The largest flow passes its number on first."""
        numbers = np.full(count, -1)
        for row, cluster in sorted(np.argwhere(flows), key=lambda cell: -flows[tuple(cell)]):
            if numbers[cluster] < 0 and earlier[row] not in numbers:
                numbers[cluster] = earlier[row]
        return numbers

    def _number_for(self, nodes: np.ndarray, taken: set[int]) -> int:
        """That of a cluster which once merged away and has now formed again, or else a new one."""
        for number in sorted(self.absorbed - taken):
            shared = len(np.intersect1d(nodes, self.members[number], assume_unique=True))
            if 2 * shared > max(len(nodes), len(self.members[number])):
                return number
        return len(self.members)


def changes(clusters: np.ndarray) -> np.ndarray:
    """A row for each time that a node is in another cluster than its last: period, node, from, to, and with_group."""
    seen, rows = np.full(clusters.shape[1], LOOSE), []
    for period, now in enumerate(clusters):
        nodes = np.flatnonzero((seen >= 0) & (now >= 0) & (seen != now))
        before, after = compact(seen), compact(now)
        with_group = is_major(flow_counts(before, after))[before[nodes], after[nodes]]
        rows.append(np.column_stack([np.full(len(nodes), period), nodes, seen[nodes], now[nodes], with_group]))
        seen = np.where(now >= 0, now, seen)
    return np.concatenate(rows)
