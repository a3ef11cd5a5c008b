"""The two ends of a connected coarse graph's spectrum. Vectors are unit rows, in the symmetric Laplacian's terms.

Measured for λ₂: 0.06 s on a ring of 10,000 nodes, and 3.3 s by SciPy's `lobpcg`; `eigsh` missed it on a smaller ring.
Measured for λ_max: 1.7 to 4.8 times as quick as `eigsh`, on small worlds, scale-free graphs and rings.
"""

import functools
import itertools
from collections.abc import Iterator

import numpy as np
from scipy import linalg
from threadpoolctl import ThreadpoolController

from engine.core.errors import InputError
from engine.hierarchy.laplacian import Laplacian
from engine.numerics.threads import shared_by_threads

ACCURACY = 1e-6  # relative. Residuals are driven to a hundredth of it, so that a close neighbour is not mistaken
MAX_RANGE = 1e20  # λ_max / λ₂, beyond which double precision cannot give that accuracy
MAX_ROUNDS = 5_000
MIN_LEFT = 0.1  # of a vector; orthogonalising that cancels more leaves rounding errors, and is repeated
# A large graph's first rounds are preconditioned by the diagonal alone. They cost about as much as the Laplacian's
# factor, and a well-mixed graph, whose factor is dearest, converges within them.
DIAGONAL_ROUNDS = 150
MAX_DIAGONAL_RANGE = 1e7
MIN_ENTRIES_FOR_DIAGONAL = 100_000
MAX_DENSE_SIZE, MAX_DENSE_RANGE = 500, 1e6
UNRESOLVED = (
    "The low eigenvalues could not be computed to six digits: the weights span too many orders of magnitude. "
    "Drop the lightest edges or take logarithms of the weights."
)

# The dense work here is on thin matrices, where BLAS threads cost more than they give.
one_blas_thread = shared_by_threads(functools.partial(ThreadpoolController().limit, limits=1, user_api="blas"))


@one_blas_thread()
def both_ends(laplacian: Laplacian) -> tuple[float, float]:
    """λ₂ and λ_max. A dense solver is quicker on a small graph, but its error is a share of λ_max."""
    if laplacian.size <= MAX_DENSE_SIZE:
        values = np.linalg.eigvalsh(laplacian.dense())
        if values[1] * MAX_DENSE_RANGE > values[-1]:
            return values[1] * laplacian.unit, values[-1] * laplacian.unit
    return lowest(laplacian, 1)[0][0], highest(laplacian)


@one_blas_thread()
def lowest(laplacian: Laplacian, count: int, accuracy: float = ACCURACY) -> tuple[np.ndarray, np.ndarray]:
    """λ₂, λ₃, ... and their vectors, at most `count`, by Davidson's method on a block, so repeated ones are found."""
    count = min(count, laplacian.size - 1)
    space = _SearchSpace(laplacian, capacity=min(4 * count + 16, laplacian.size - 1))
    diagonal_rounds = DIAGONAL_ROUNDS if laplacian.entries >= MIN_ENTRIES_FOR_DIAGONAL else 0
    starts = [space.random_direction() for _ in range(count)]
    space.extend(np.array(starts if diagonal_rounds else [laplacian.roughly_solve(start) for start in starts]))
    previous = np.empty((0, 0))
    for done in range(MAX_ROUNDS):
        ritz, is_early = space.ritz_coefficients(), done < diagonal_rounds
        vectors = ritz[:count] @ space.basis
        # Sums of the known images are quicker, but lose the digits of a tiny eigenvalue.
        images = ritz[:count] @ space.images if is_early else np.array([laplacian.times(one) for one in vectors])
        values = np.einsum("ij,ij->i", vectors, images)
        if is_early and not values.min() * MAX_DIAGONAL_RANGE > laplacian.bound:
            diagonal_rounds = 0
            space.restart(ritz[:count], afresh=True)
            previous = np.eye(count)
            continue
        if not values.min() * MAX_RANGE > laplacian.bound:
            break
        residuals = images - (images @ vectors.T) @ vectors
        if is_early:
            corrections, rounding = residuals / laplacian.diagonal, 0.0
            squared_errors = np.einsum("ij,ij->i", residuals, residuals) / values**2
        else:
            corrections = np.array([laplacian.roughly_solve(space.without_null(residual)) for residual in residuals])
            # Measured through the inverse, a residual bounds the relative error, however small the eigenvalue.
            squared_errors = np.einsum("ij,ij->i", residuals, corrections) / values
            # Rounding the vector's entries leaves a residual that no round removes; the value feels only its square.
            rounding = 1e-13 * np.sqrt(laplacian.bound / values.min())
        corrections = corrections[~(squared_errors <= max(accuracy / 100, rounding) ** 2)]
        if not len(corrections):
            order = np.argsort(values)
            return values[order] * laplacian.unit, vectors[order]
        if len(space.basis) + len(corrections) > space.capacity:
            # Keeping the round before's vectors too preserves the momentum of a conjugate gradient.
            kept = np.vstack([ritz[: count + 5], np.pad(previous, ((0, 0), (0, len(ritz) - previous.shape[1])))])
            space.restart(np.linalg.qr(kept.T).Q.T, afresh=not is_early)
            previous = np.eye(count)
        else:
            previous = ritz[:count]
        space.extend(corrections)
    raise InputError(UNRESOLVED)


@one_blas_thread()
def highest(laplacian: Laplacian) -> float:
    return _top_of_krylov_space(laplacian, ACCURACY)[0] * laplacian.unit


@one_blas_thread()
def highest_vector(laplacian: Laplacian, accuracy: float) -> np.ndarray:
    """The recurrence is run a second time, which spares storing its vectors."""
    coefficients = _top_of_krylov_space(laplacian, accuracy)[1]
    vector = np.zeros(laplacian.size)
    for coefficient, (direction, _, _) in zip(coefficients, _lanczos(laplacian), strict=False):
        vector += coefficient * direction
    return vector / np.linalg.norm(vector)


class _SearchSpace:
    """Orthonormal rows, all orthogonal to the null vector, and the Laplacian projected on them."""

    def __init__(self, laplacian: Laplacian, capacity: int) -> None:
        self.capacity, self._laplacian, self._used = capacity, laplacian, 0
        self._rows = np.empty((capacity + 1, laplacian.size))
        self._rows[0] = laplacian.root_sizes / np.linalg.norm(laplacian.root_sizes)
        self._images = np.empty((capacity, laplacian.size))
        self._projected = np.zeros((capacity, capacity))  # only the lower triangle is read
        self._random = np.random.default_rng(0)

    @property
    def basis(self) -> np.ndarray:
        return self._rows[1 : self._used + 1]

    @property
    def images(self) -> np.ndarray:
        return self._images[: self._used]

    def without_null(self, vector: np.ndarray) -> np.ndarray:
        return vector - (self._rows[0] @ vector) * self._rows[0]

    def random_direction(self) -> np.ndarray:
        return self.without_null(self._random.standard_normal(self._laplacian.size))

    def extend(self, vectors: np.ndarray) -> None:
        """A large graph's basis does not fit the cache, so it is read once for all the vectors."""
        first, known = self._used, self._rows[: self._used + 1]
        vectors = vectors[: self.capacity - first]
        for whole, vector in zip(vectors, vectors - (vectors @ known.T) @ known, strict=True):
            added = self.basis[first:]
            vector -= (added @ vector) @ added
            length = np.linalg.norm(vector)
            row = vector / length if length > MIN_LEFT * np.linalg.norm(whole) else self._orthonormal(vector)
            self._rows[self._used + 1], self._images[self._used] = row, self._laplacian.times(row)
            self._used += 1
        self._project_from(first)

    def restart(self, coefficients: np.ndarray, afresh: bool) -> None:
        """Keep only these combinations of the basis. Their images are computed `afresh`, or else combined too."""
        kept = coefficients @ self.basis
        images = [self._laplacian.times(row) for row in kept] if afresh else coefficients @ self.images
        self._used = len(kept)
        self.basis[:], self.images[:] = kept, images
        self._project_from(0)

    def ritz_coefficients(self) -> np.ndarray:
        """Rows, lowest first. The Cholesky factor has the root of the eigenvalues' range, so tiny ones survive."""
        projected = self._projected[: self._used, : self._used]
        try:
            factor = np.linalg.cholesky(projected + 1e-14 * np.diag(projected.diagonal()))
            return np.linalg.svd(factor).U.T[::-1]
        except np.linalg.LinAlgError:
            raise InputError(UNRESOLVED) from None

    def _project_from(self, first: int) -> None:
        self._projected[first : self._used, : self._used] = self.images[first:] @ self.basis.T

    def _orthonormal(self, vector: np.ndarray) -> np.ndarray:
        known = self._rows[: self._used + 1]
        for _ in range(4):
            before = np.linalg.norm(vector)
            vector = vector - (known @ vector) @ known
            if (after := np.linalg.norm(vector)) > MIN_LEFT * before:
                return vector / after
        return self._orthonormal(self.random_direction())


def _lanczos(laplacian: Laplacian) -> Iterator[tuple[np.ndarray, float, float]]:
    """Each Krylov vector, with its diagonal and off-diagonal entry of the tridiagonal matrix."""
    earlier, following = np.zeros(laplacian.size), np.random.default_rng(0).standard_normal(laplacian.size)
    beta = float(np.linalg.norm(following))
    while True:
        vector = following / beta
        following = laplacian.times(vector) - beta * earlier
        alpha = float(vector @ following)
        following -= alpha * vector
        earlier, beta = vector, float(np.linalg.norm(following))
        yield vector, alpha, beta


def _top_of_krylov_space(laplacian: Laplacian, accuracy: float) -> tuple[float, np.ndarray]:
    """The largest Ritz value and its coefficients. Without restarts, even a path's crowded top end is reached."""
    # After this many steps the value is within `accuracy` whatever the gaps, but for a chance of about 1e-7 √n
    # (Kuczyński and Woźniakowski), although the residual may not yet show it.
    enough = round(8 / accuracy**0.5)
    alphas, betas, next_look = [], [], 8
    for steps, (_, alpha, beta) in enumerate(itertools.islice(_lanczos(laplacian), enough), 1):
        alphas.append(alpha)
        betas.append(beta)
        if steps in (next_look, enough) or beta <= 1e-8 * alpha:
            next_look = steps + 4 + steps // 10
            values, vectors = linalg.eigh_tridiagonal(alphas, betas[:-1], select="i", select_range=(steps - 1,) * 2)
            if beta * abs(vectors[-1, 0]) <= accuracy / 100 * values[0]:
                break
    return values[0], vectors[:, 0]
