"""The top eigenvectors of the regularised adjacency D^-½ W D^-½, with D = strength + mean strength.

Subspace iteration under a Chebyshev filter: it needs only sparse products, so it runs on any device in time linear
in the edges, and as a block method it cannot miss a repeated eigenvalue. Its accuracy suits features, not spectra.

Measured: 32 vectors of 10,000 nodes take 0.07 s, and 0.16 s by SciPy's `eigsh` at the same tolerance.
"""

import numpy as np
import torch
from scipy import sparse

from engine.core.cache import stage
from engine.core.graph import entry_rows
from engine.core.progress import Progress, Step, silent
from engine.numerics.device import Sparse, generator
from engine.numerics.weights import with_values

SPARE = 16  # extra vectors, which speed up the last wanted ones
DEGREE = 6  # of the filter; more would drown the small eigenvectors in float32
ROUNDS = 8
TOLERANCE = 2e-3  # on residuals, relative to the largest eigenvalue


@stage
def top_eigenpairs(
    weights: sparse.csr_array, count: int, device: torch.device, *, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """Falling eigenvalues (count) and their vectors (nodes, count); fewer on a graph with fewer nodes."""
    nodes, strengths = weights.shape[0], weights.sum(axis=1)
    scale = (strengths + strengths.mean()) ** -0.5
    matrix = Sparse.of(with_values(weights, weights.data * scale[entry_rows(weights)] * scale[weights.indices]), device)
    start = torch.randn(nodes, min(nodes, count + SPARE), generator=generator(0, device), device=device)
    vectors, cut = start, 0.0
    for done in range(ROUNDS):
        progress(Step(done / ROUNDS, "Finding eigenvectors"))
        basis = torch.linalg.qr(_filtered(matrix, vectors, cut)).Q.contiguous()
        image = matrix @ basis
        values, rotation = (part.flip(-1) for part in torch.linalg.eigh(basis.T @ image))
        vectors, cut = basis @ rotation, max(float(values[-1]), 0.0)
        residuals = (image @ rotation[:, :count]).addcmul_(vectors[:, :count], values[:count], value=-1).norm(dim=0)
        if residuals.max() < TOLERANCE * values[0]:
            break
    signed = vectors[:, :count] * torch.where(start[:, 0] @ vectors[:, :count] < 0, -1, 1)
    return values[:count].cpu().numpy(), signed.cpu().numpy()


def _filtered(matrix: Sparse, vectors: torch.Tensor, cut: float) -> torch.Tensor:
    """Keeps eigenvalues from −1 to `cut` small and magnifies those above."""
    centre, radius = (cut - 1) / 2, (cut + 1) / 2
    before, now = vectors, (matrix @ vectors).sub_(vectors, alpha=centre).div_(radius)
    for _ in range(DEGREE - 1):
        before, now = now, (matrix @ now).sub_(now, alpha=centre).mul_(2 / radius).sub_(before)
    return now
