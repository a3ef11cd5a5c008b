"""Trees in SciPy's linkage format: row t joins two earlier subtrees into number n + t, at a height, with a count."""

import numpy as np
import pandas as pd


def cut(merges: np.ndarray, size: int) -> np.ndarray:
    """Each leaf's group after the first n − size merges, so ties in height cannot spoil the size.

    Groups are numbered in the order of their first members.
    """
    return pd.factorize(subtree_roots(merges, size))[0]


def subtree_roots(merges: np.ndarray, size: int) -> np.ndarray:
    """For each leaf, the number of the subtree that is its group at `size`."""
    leaves = len(merges) + 1
    done = leaves - size
    root = np.arange(leaves + done)
    root[merges[:done, :2].astype(int)] = leaves + np.arange(done)[:, None]
    while not np.array_equal(root, further := root[root]):
        root = further
    return root[:leaves]


def leaf_counts(merges: np.ndarray) -> np.ndarray:
    """For each subtree, leaves first."""
    return np.concatenate([np.ones(len(merges) + 1), merges[:, 3]]).astype(int)


def heights(merges: np.ndarray) -> np.ndarray:
    """For each subtree, leaves first."""
    return np.concatenate([np.zeros(len(merges) + 1), merges[:, 2]])


def first_places(merges: np.ndarray) -> np.ndarray:
    """For each subtree, where its leaves begin in the left-to-right order of the dendrogram."""
    counts = leaf_counts(merges).tolist()
    places = [0] * len(counts)
    for number, (left, right) in reversed(list(enumerate(merges[:, :2].astype(int).tolist(), len(merges) + 1))):
        places[left], places[right] = places[number], places[number] + counts[left]
    return np.array(places)


def newick(merges: np.ndarray, names: np.ndarray) -> str:
    """Written with a stack, since a tree can be as deep as it has leaves. Every name is quoted."""
    height, children = heights(merges).tolist(), merges[:, :2].astype(int).tolist()
    pending: list[int | str] = [";\n", len(height) - 1]
    text = []
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            text.append(item)
        elif item < len(names):
            text.append("'" + names[item].replace("'", "''") + "'")
        else:
            left, right = children[item - len(names)]
            to_left, to_right = (f":{height[item] - height[child]:.10g}" for child in (left, right))
            pending += [to_right + ")", right, to_left + ",", left, "("]
    return "".join(text)
