"""Nearest words, found block by block: no word × word matrix is ever dense."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from afford.store.errors import AffordError
from afford.weighting.arrays import (
    Dense,
    Sparse,
    entry_rows,
    in_blocks,
    largest,
    reciprocal,
    row_norms,
    scale_rows,
    stack_blocks,
    strongest,
    unit_rows,
    with_data,
)

MOST_NEIGHBOURS = 1500  # on average; the paper has about 60
_SKETCH = 192


def neighbours(vectors: Dense, threshold: float) -> Sparse:
    """Every cosine above `threshold`. A word is its own neighbour, even if its vector is zero."""
    unit = unit_rows(vectors.astype(np.float32, copy=False))
    size = len(unit)

    def upper(rows: slice) -> Sparse:
        found = []
        for start in range(rows.start, size, 2048):
            block = unit[rows] @ unit[start : start + 2048].T
            places = np.flatnonzero(block > threshold)
            row, column = np.divmod(places, block.shape[1])
            later = column + start > row + rows.start
            found.append((block.ravel()[places[later]], row[later], column[later] + start))
        values, row, column = map(np.concatenate, zip(*found, strict=True))
        return Sparse((values, (row.astype(np.int32), column.astype(np.int32))), shape=(rows.stop - rows.start, size))

    half = stack_blocks(size, 1024, upper)
    return Sparse(half + half.T + sparse.eye_array(size, dtype=np.float32))


def check_vectors_discriminate(vectors: Dense, threshold: float) -> None:
    """Vectors trained on too little text all point one way, and interpolation would average everything."""
    unit = unit_rows(vectors)
    sample = unit[:: max(1, len(unit) // 200)]
    near = float((sample @ unit.T > threshold).sum(axis=1).mean())
    if near > MOST_NEIGHBOURS or near - 1 > len(unit) / 2:
        raise AffordError(
            f"These vectors put {near / len(unit):.0%} of word pairs above the paper's cosine of {threshold}, so they "
            "cannot tell words apart. The corpus is too small to train on: pass --vectors, or use the default method."
        )


def nearest(vectors: Dense, candidates: Dense, groups: Dense, count: int, floor: float) -> Sparse:
    """Each word's `count` highest cosines above `floor`, with other `candidates` (indexes) of its own group."""
    unit = unit_rows(vectors.astype(np.float32, copy=False))
    result = Sparse((len(unit), len(unit)), dtype=np.float32)
    for group in np.unique(groups[candidates]):
        result += _nearest_among(
            unit, np.flatnonzero(groups == group), candidates[groups[candidates] == group], count, floor
        )
    return result


def _nearest_among(unit: Dense, words: Dense, candidates: Dense, count: int, floor: float) -> Sparse:
    targets = np.ascontiguousarray(unit[candidates].T)
    own_column = np.full(len(unit), -1)
    own_column[candidates] = np.arange(len(candidates))

    def block(rows: slice) -> Sparse:
        cosines = unit[words[rows]] @ targets
        own = own_column[words[rows]]
        cosines[own >= 0, own[own >= 0]] = -1
        return largest(cosines, count, floor)

    found = stack_blocks(len(words), 256, block)
    places = (words[entry_rows(found)].astype(np.int32), candidates[found.indices].astype(np.int32))
    return Sparse((found.data, places), shape=(len(unit), len(unit)))


def nearest_by_roles(weights: Sparse, candidates: Dense, count: int) -> Sparse:
    """Exact cosines between role vectors, for the best of a shortlist found in a low-rank sketch."""
    unit = scale_rows(weights.astype(np.float32, copy=False), reciprocal(row_norms(weights)))
    sample = unit[candidates]
    noise = np.random.default_rng(0).standard_normal((len(candidates), _SKETCH), dtype=np.float32)
    basis, _ = np.linalg.qr(sample.T @ noise)
    sketch = np.concatenate(in_blocks(unit.shape[0], 4096, lambda rows: unit[rows] @ basis))
    shortlist = nearest(sketch, candidates, np.zeros(len(sketch)), 2 * count, 0.0)

    def cosines(rows: slice) -> Dense:
        pairs = shortlist[rows]
        others = unit[pairs.indices]
        # Shifting each candidate's columns to its word's row makes all the dot products one matrix-vector product.
        shift = np.repeat(entry_rows(pairs) * unit.shape[1], np.diff(others.indptr))
        own = unit[rows].toarray().ravel()
        exact: Dense = Sparse((others.data, others.indices + shift, others.indptr), shape=(pairs.nnz, len(own))) @ own
        return exact

    return strongest(with_data(shortlist, np.concatenate(in_blocks(unit.shape[0], 32, cosines))), count)
