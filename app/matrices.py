"""Many words' edges at once, as sparse arrays."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from afford.asking import Asking
from afford.weighting.arrays import Sparse


@dataclass(frozen=True)
class Matrix:
    """One row for each word, empty if it is unknown, and one column for each role that any of them fills."""

    words: list[str]
    roles: list[str]
    weights: Sparse
    counts: Sparse


def matrix(ask: Asking, words: Iterable[str]) -> Matrix:
    texts = list(dict.fromkeys(words))
    edges = ask.table("edges", words=texts) if texts else pa.table({})
    if not len(edges):
        return Matrix(texts, [], Sparse((len(texts), 0)), Sparse((len(texts), 0)))
    roles = pc.unique(edges["role"]).sort()
    places = pc.index_in(edges["word"], pa.array(texts)).to_numpy(), pc.index_in(edges["role"], roles).to_numpy()
    arrays = [Sparse((edges[name].to_numpy(), places), shape=(len(texts), len(roles))) for name in ("weight", "count")]
    for array in arrays:
        array.eliminate_zeros()
    return Matrix(texts, roles.to_pylist(), *arrays)
