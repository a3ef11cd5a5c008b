"""What each node starts from: fixed features of the whole graph, so that nodes outside the subgraph have them too."""

import numpy as np
import pandas as pd
import torch
from scipy import sparse

from engine.core.progress import Progress, silent
from engine.numerics.eigenvectors import top_eigenpairs

BLOCK = 32  # features come in multiples of this width, as the attention kernels need
MAX_EIGENVECTORS = 128
BEYOND_K = 0.5  # the weight of eigenvectors past the K-th, which hold more noise than clusters
DEVIATIONS = 3
HALF_TRUSTED = 0.05  # the autocorrelation at which an attribute gets half its full weight


def width_for(k: int) -> int:
    """32 eigenvectors, or more when K is well past that."""
    return BLOCK * int(np.clip(round(k / BLOCK), 1, MAX_EIGENVECTORS // BLOCK))


def spectral_features(
    weights: sparse.csr_array, k: int, device: torch.device, progress: Progress = silent
) -> np.ndarray:
    """(nodes, width) with rows of length 1: eigenvectors, each scaled by (λ / λ₂)² and at most 1."""
    values, vectors = top_eigenpairs(weights, width_for(k), device, progress=progress)
    scale = np.clip(values / max(values[1], 1e-3 * values[0]), 0, 1) ** 2
    scale[k:] *= BEYOND_K
    return _padded(unit_rows(vectors * scale))


def attribute_features(attributes: pd.DataFrame, weights: sparse.csr_array) -> np.ndarray:
    """(nodes, 32) from numeric columns, or (nodes, 0) if none tells anything about the graph.

    A column counts only as far as neighbours agree on it (Moran's I) beyond chance.
    """
    columns = attributes.astype(float).replace([np.inf, -np.inf], np.nan)
    standard = ((columns - columns.mean()) / columns.std()).fillna(0).clip(-4, 4).to_numpy()
    chance = np.sqrt(2 * np.square(weights.data).sum()) / weights.sum()
    agreement = (standard * (weights @ standard)).sum(0) / weights.sum() - DEVIATIONS * chance
    telling = agreement > 0
    trust = agreement[telling] / (agreement[telling] + HALF_TRUSTED)
    scaled = standard[:, telling] * trust / max(1, np.linalg.norm(trust))
    if scaled.shape[1] > BLOCK:
        scaled = scaled @ np.linalg.eigh(scaled.T @ scaled).eigenvectors[:, -BLOCK:]
    return _padded(scaled)


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-20)


def _padded(columns: np.ndarray) -> np.ndarray:
    return np.pad(columns, ((0, 0), (0, -columns.shape[1] % BLOCK))).astype(np.float32)
