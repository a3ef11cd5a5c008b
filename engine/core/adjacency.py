"""From rows of source, target and weight to a symmetric matrix, whatever the order of the rows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

ROUNDING = 1e-6  # two directions whose weights differ by a smaller share are equal


def canonical_order(ids: Any) -> np.ndarray:
    """Ids made of digits first, shortest first, so that 2 precedes 10; then the others by code point."""
    text = pd.Series(ids, dtype="string[pyarrow]")
    lengths = np.where(text.str.isdigit(), text.str.len(), np.inf).astype(float)
    by_text = text.argsort().to_numpy()
    return by_text[np.argsort(lengths[by_text], kind="stable")]


def directed_sums(source: np.ndarray, target: np.ndarray, weight: np.ndarray, size: int) -> sparse.csr_array:
    """Repeated pairs added up, without self-loops or zeros."""
    if not (kept := (source != target) & (weight > 0)).all():
        source, target, weight = source[kept], target[kept], weight[kept]
    summed = sparse.csr_array((weight, (source, target)), shape=(size, size))
    if len(weight) - summed.nnz > 1 and (weight != np.rint(weight)).any():
        # A sum of three fractions depends on their order, so fix one that does not depend on the rows'.
        pairs = source.astype(np.int64) * size + target
        ordered = np.sort(pairs)
        if len(thrice := ordered[2:][ordered[2:] == ordered[:-2]]):
            rows = np.flatnonzero(pd.Series(pairs).isin(thrice))
            rows = rows[np.lexsort((weight[rows], pairs[rows]))]
            repeated, starts = np.unique(pairs[rows], return_index=True)
            summed[np.divmod(repeated, size)] = np.add.reduceat(weight[rows], starts)
    return summed


def undirected(directed: sparse.csr_array) -> tuple[sparse.csr_array, bool]:
    """The symmetric matrix, and whether every pair stood both ways with equal weight and so counts once."""
    reverse = directed.T.tocsr()
    same_pairs = np.array_equal(directed.indptr, reverse.indptr) and np.array_equal(directed.indices, reverse.indices)
    if same_pairs and np.allclose(directed.data, reverse.data, rtol=ROUNDING, atol=0):
        reverse.data = np.maximum(directed.data, reverse.data)
        return reverse, True
    return directed + reverse, False
