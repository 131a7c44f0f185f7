"""Dense vectors from role vectors, as in the paper's Table 5."""

from __future__ import annotations

import numpy as np

from afford.weighting.arrays import Dense, Sparse, reciprocal, row_norms, scale_rows, unit_rows

DIMENSIONS = 300


def unit_roles(weights: Sparse) -> Sparse:
    return scale_rows(weights, reciprocal(row_norms(weights)))


def truncated_svd(weights: Sparse, dimensions: int = DIMENSIONS) -> Dense:
    """U·Σ of the unit-length rows, by subspace iteration; zero columns pad a matrix of lower rank."""
    matrix = unit_roles(weights).astype(np.float32)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], dimensions + 40), dtype=np.float32)
    for _ in range(3):
        basis, _ = np.linalg.qr(matrix.T @ (matrix @ basis))
    projected = matrix @ basis
    _, axes = np.linalg.eigh(projected.T @ projected)
    reduced = projected @ axes[:, ::-1][:, :dimensions]
    return np.pad(reduced, ((0, 0), (0, dimensions - reduced.shape[1])))


def concatenate(roles: Dense, vectors: Dense) -> Dense:
    """Both halves at unit length, so that the cosine is the mean of theirs."""
    return np.hstack([unit_rows(roles), unit_rows(vectors)])
