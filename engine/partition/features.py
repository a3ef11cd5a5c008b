"""What each node starts from: fixed features of the whole graph, so that nodes outside the subgraph have them too."""

import numpy as np
import torch
from scipy import sparse

from engine.core.progress import Progress, silent
from engine.numerics.eigenvectors import top_eigenpairs

BLOCK = 32  # features come in multiples of this width, as the attention kernels need
MAX_EIGENVECTORS = 128
BEYOND_K = 0.5  # the weight of eigenvectors past the K-th, which hold more noise than clusters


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
    return padded(unit_rows(vectors * scale))


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-20)


def padded(columns: np.ndarray) -> np.ndarray:
    return np.pad(columns, ((0, 0), (0, -columns.shape[1] % BLOCK))).astype(np.float32)
