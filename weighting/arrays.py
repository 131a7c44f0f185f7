"""Array types, and the row operations that SciPy lacks."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

T = TypeVar("T")
Dense = NDArray[Any]
Sparse: TypeAlias = sparse.csr_array
_THREADS = 4  # each holds a dense block


def entry_rows(matrix: Sparse) -> Dense:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_data(matrix: Sparse, data: Dense) -> Sparse:
    """The same pattern with other values, less those that are zero."""
    result = Sparse((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)
    result.eliminate_zeros()
    return result


def scale_rows(matrix: Sparse, factors: Dense) -> Sparse:
    return with_data(matrix, matrix.data * np.repeat(factors.astype(matrix.dtype), np.diff(matrix.indptr)))


def scale_columns(matrix: Sparse, factors: Dense) -> Sparse:
    return with_data(matrix, matrix.data * factors.astype(matrix.dtype)[matrix.indices])


def reciprocal(values: Dense) -> Dense:
    """1 / x, and 0 for 0."""
    return np.divide(1, values, out=np.zeros(values.shape, np.result_type(values, np.float32)), where=values != 0)


def unit_rows(vectors: Dense) -> Dense:
    unit: Dense = vectors * reciprocal(np.linalg.norm(vectors, axis=1, keepdims=True))
    return unit


def row_norms(matrix: Sparse) -> Dense:
    squares = in_blocks(matrix.shape[0], 8192, lambda rows: matrix[rows].astype(np.float64).power(2).sum(axis=1))
    norms: Dense = np.sqrt(np.concatenate(squares))
    return norms


def largest(block: Dense, count: int, floor: float = 0.0) -> Sparse:
    """Each row's `count` largest values, where they are above `floor`."""
    count = min(count, block.shape[1])
    columns = np.sort(np.argpartition(block, -count, axis=1)[:, -count:], axis=1).astype(np.int32)
    values = np.take_along_axis(block, columns, axis=1)
    starts = np.arange(len(block) + 1, dtype=np.int32) * count
    result = Sparse((np.where(values > floor, values, 0).ravel(), columns.ravel(), starts), shape=block.shape)
    result.eliminate_zeros()
    return result


def strongest(matrix: Sparse, count: int | Dense, besides: Sparse | None = None) -> Sparse:
    """Each row's `count` largest entries, in addition to those that `besides` also has."""
    keep = np.zeros(matrix.nnz, dtype=bool)
    exempt = np.zeros(matrix.shape[1], dtype=bool)
    counts = np.broadcast_to(count, matrix.shape[0]).tolist()
    for row, (start, end) in enumerate(pairwise(matrix.indptr.tolist())):
        values = matrix.data[start:end]
        extra = 0
        if besides is not None:
            columns = besides.indices[besides.indptr[row] : besides.indptr[row + 1]]
            exempt[columns] = True
            values, extra = np.where(exempt[matrix.indices[start:end]], np.inf, values), len(columns)
            exempt[columns] = False
        kept = counts[row] + extra
        keep[start:end][np.argpartition(values, -kept)[-kept:] if kept < len(values) else slice(None)] = True
    return with_data(matrix, matrix.data * keep).sorted_indices()


def in_blocks(rows: int, size: int, work: Callable[[slice], T]) -> list[T]:
    """`work` on each block of rows, on several cores. The blocks, and so the results, are the same on any machine."""
    with threadpool_limits(1), ThreadPoolExecutor(min(_THREADS, os.cpu_count() or 1)) as pool:
        return list(pool.map(work, [slice(start, min(start + size, rows)) for start in range(0, rows, size)]))


def stack_blocks(rows: int, size: int, work: Callable[[slice], Sparse]) -> Sparse:
    return Sparse(sparse.vstack(in_blocks(rows, size, work), format="csr"))
