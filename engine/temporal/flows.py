"""How the nodes of one period's clusters spread over another's. A negative label is no cluster."""

import numpy as np

ABSENT = -2  # the node has no edge in the period
LOOSE = -1  # it has, but is in no cluster
MIN_FLOW = 2  # nodes; one alone is never a group's move


def flow_counts(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """(clusters before, clusters after), of the nodes that are in a cluster both times."""
    both = (before >= 0) & (after >= 0)
    rows, columns = max(before.max(), 0) + 1, max(after.max(), 0) + 1
    return np.bincount(before[both] * columns + after[both], minlength=rows * columns).reshape(rows, columns)


def is_most_of(counts: np.ndarray, axis: int) -> np.ndarray:
    """True for a flow that is most of its source's nodes (`axis` 1), or most of its target's (`axis` 0)."""
    return (2 * counts > counts.sum(axis, keepdims=True)) & (counts >= MIN_FLOW)


def is_major(counts: np.ndarray) -> np.ndarray:
    """The flows by which a cluster goes on, merges or splits. The others are single nodes' moves."""
    return is_most_of(counts, 0) | is_most_of(counts, 1)


def carried(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """`after`, with each node that it leaves out in the cluster that its earlier fellows went to."""
    counts = flow_counts(before, after)
    successor = np.where(is_most_of(counts, 1).any(1), counts.argmax(1), len(counts.T) + np.arange(len(counts)))
    return compact(np.where(after >= 0, after, np.where(before >= 0, successor[before.clip(0)], LOOSE)))


def compact(labels: np.ndarray) -> np.ndarray:
    """Numbered from 0 without gaps."""
    is_used = np.bincount(labels[labels >= 0], minlength=1) > 0
    return np.where(labels >= 0, (np.cumsum(is_used) - 1)[labels.clip(0)], labels)


def without_small(labels: np.ndarray, min_size: int, max_count: int) -> np.ndarray:
    sizes = np.bincount(labels[labels >= 0], minlength=1)
    sizes[np.argsort(-sizes, kind="stable")[max_count:]] = 0
    return compact(np.where((labels >= 0) & (sizes[labels.clip(0)] < min_size), LOOSE, labels))
