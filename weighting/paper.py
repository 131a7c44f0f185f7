"""The paper's interpolation (Loureiro and Jorge 2018, section 3.3)."""

from __future__ import annotations

import numpy as np

from afford.weighting.arrays import Dense, Sparse, reciprocal, scale_rows, stack_blocks, with_data

THRESHOLD = 0.5
MIN_COUNT = 100


def round_half_down(matrix: Sparse) -> Sparse:
    # The margin keeps an exact half from being tipped upwards by floating-point error.
    return with_data(matrix, np.ceil(matrix.data - 0.50001).astype(np.float32))


def interpolate(weights: Sparse, neighbours: Sparse, observed: Dense) -> Sparse:
    """M+: each word's cosine-weighted mean over its `observed` neighbours, rounded before and after, then squared."""
    rounded = round_half_down(weights)
    shares = lending_shares(neighbours, observed)
    return stack_blocks(weights.shape[0], 512, lambda rows: round_half_down(shares[rows] @ rounded).power(2))


def lending_shares(neighbours: Sparse, observed: Dense) -> Sparse:
    lenders = with_data(neighbours, neighbours.data * observed[neighbours.indices])
    return scale_rows(lenders, reciprocal(lenders.sum(axis=1)))
