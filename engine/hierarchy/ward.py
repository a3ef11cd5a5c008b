"""Ward's linkage of points, at any scale."""

import numpy as np
from scipy.cluster import hierarchy

from engine.hierarchy.merges import by_height

BLOCK = 2_048  # points that get exact Ward linkage together, which takes quadratic time and memory


def ward(points: np.ndarray) -> np.ndarray:
    """A linkage matrix. A larger set is first split from the top, where that lowers the sum of squares most."""
    size = len(points)
    rows: list[list[float]] = []

    def join(members: np.ndarray) -> int:
        """Add the merges among `members`; return the number of their root."""
        if len(members) == 1:
            return members[0]
        if len(members) <= BLOCK:
            block = hierarchy.linkage(points[members], "ward")
            numbers = np.concatenate([members, size + len(rows) + np.arange(len(block))])
            block[:, :2] = numbers[block[:, :2].astype(int)]
            rows.extend(block.tolist())
        else:
            left, right = (members[part] for part in _split(points[members]))
            gap = np.linalg.norm(points[left].mean(axis=0) - points[right].mean(axis=0))
            height = gap * np.sqrt(2 * len(left) * len(right) / len(members))
            rows.append([join(left), join(right), height, len(members)])
        return size + len(rows) - 1

    join(np.arange(size))
    return by_height(np.array(rows))


def _split(points: np.ndarray) -> list[np.ndarray]:
    """The best cut across the widest coordinate."""
    values = points[:, points.var(axis=0).argmax()]
    order, size = np.argsort(values, kind="stable"), len(values)
    counts = np.arange(1, size)
    gain = np.cumsum(values[order] - values.mean())[:-1] ** 2 / (counts * (size - counts))
    # Points that differ only by rounding are halved; peeling them off one by one would never end.
    return np.split(order, [gain.argmax() + 1 if np.ptp(values) > 1e-12 else size // 2])
