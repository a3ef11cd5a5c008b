"""A result's clusters, as `engine.geography` takes them."""

import numpy as np

from engine.results.result import Result


def main_clusters(result: Result) -> np.ndarray:
    """Each node's cluster, with −1 for small pieces and isolated nodes."""
    return np.where(result.is_main, result.clusters, -1)
