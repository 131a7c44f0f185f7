"""Many words' edges at once, as sparse arrays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from afford.asking import Asking
from afford.weighting.arrays import Dense, Sparse, in_blocks, scale_columns
from afford.weighting.reduction import unit_roles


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


def weights(ask: Asking, pairs: Sequence[tuple[str, str]]) -> Dense:
    """Of (word, role) pairs; 0 where there is no edge."""
    found = matrix(ask, (word for word, _ in pairs))
    found.weights.resize(len(found.words), len(found.roles) + 1)  # a last, empty column for roles that none fills
    values: Dense = found.weights[_places(found.words, pairs, 0), _places(found.roles, pairs, 1)]
    return values


def cosines(ask: Asking, pairs: Sequence[tuple[str, str]]) -> Dense:
    """Of pairs of words' role vectors."""
    found = matrix(ask, (word for pair in pairs for word in pair))
    emphasis = {row["role"]: row["emphasis"] for row in ask.rows("all_roles")}
    unit = unit_roles(scale_columns(found.weights, np.array([emphasis[role] for role in found.roles])))
    ones, others = _places(found.words, pairs, 0), _places(found.words, pairs, 1)
    blocks = in_blocks(len(pairs), 4096, lambda rows: unit[ones[rows]].multiply(unit[others[rows]]).sum(axis=1))
    return np.concatenate(blocks)


def _places(names: list[str], pairs: Sequence[tuple[str, str]], side: int) -> Dense:
    places = {name: place for place, name in enumerate(names)}
    return np.array([places.get(pair[side], len(names)) for pair in pairs])
