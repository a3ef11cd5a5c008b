"""What a coarse graph keeps of the Laplacian's spectrum."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.cache import stage
from engine.core.errors import InputError
from engine.hierarchy import eigen
from engine.hierarchy.coarse import CoarseGraph
from engine.hierarchy.laplacian import Laplacian
from engine.hierarchy.settings import MEASURES


@stage
def measures(adjacency: sparse.csr_array, groups: np.ndarray) -> dict[str, float]:
    """λ₂, λ_max and R of a connected graph coarsened into `groups`."""
    lambda_2, lambda_max = eigen.both_ends(_laplacian(adjacency, groups))
    return {"lambda_2": lambda_2, "lambda_max": lambda_max, "ratio": lambda_2 / lambda_max}


@stage
def lowest_eigenvalues(adjacency: sparse.csr_array, groups: np.ndarray, count: int) -> np.ndarray:
    return eigen.lowest(_laplacian(adjacency, groups), count)[0]


@stage
def slowest_mode(adjacency: sparse.csr_array) -> tuple[float, np.ndarray]:
    """λ₂ and its eigenvector."""
    values, vectors = eigen.lowest(Laplacian(CoarseGraph.of(adjacency)), 1)
    return values[0], vectors[0]


def with_errors(table: pd.DataFrame, adjacency: sparse.csr_array) -> pd.DataFrame:
    """Adds each measure's signed error, as a share of the original graph's value."""
    original = measures(adjacency, np.arange(adjacency.shape[0]))
    return table.assign(**{f"{name}_error": table[name] / original[name] - 1 for name in MEASURES})


def _laplacian(adjacency: sparse.csr_array, groups: np.ndarray) -> Laplacian:
    if not groups.any():
        raise InputError("A single group has only the eigenvalue 0, so it has no λ₂. Ask for a size of 2 or more.")
    return Laplacian(CoarseGraph.of(adjacency, groups))
