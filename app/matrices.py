"""Many words' edges at once, as sparse arrays."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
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
    names = pc.dictionary_encode(pc.list_flatten(edges["roles"]).combine_chunks())
    order = pc.sort_indices(names.dictionary).to_numpy()
    rows = np.repeat(pc.index_in(edges["word"], pa.array(texts)), pc.list_value_length(edges["roles"]))
    places = rows, np.argsort(order).astype(np.int32)[names.indices.to_numpy()]
    arrays = [
        Sparse((pc.list_flatten(edges[name]).to_numpy(), places), shape=(len(texts), len(order)))
        for name in ("weights", "counts")
    ]
    for array in arrays:
        array.eliminate_zeros()
    return Matrix(texts, names.dictionary.take(order).to_pylist(), *arrays)
