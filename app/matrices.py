"""Many words' edges at once, as sparse arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from afford.asking import Asking
from afford.store.manifest import Manifest
from afford.store.tables import Tables
from afford.weighting.arrays import Dense, Sparse, in_blocks, scale_columns
from afford.weighting.reduction import unit_roles

_A_QUERY = 1000  # words; the edges of many more would not fit in the embedded engine's memory


@dataclass(frozen=True)
class Matrix:
    """One row for each word, empty if it is unknown, and one column for each role that any of them fills."""

    words: list[str]
    roles: list[str]
    weights: Sparse
    counts: Sparse


def matrix(ask: Asking, words: Iterable[str]) -> Matrix:
    texts = list(dict.fromkeys(words))
    parts = _stored_edges(ask.build, texts) if ask.build and len(texts) > _A_QUERY else _asked_edges(ask, texts)
    if not (tables := list(filter(len, parts))):
        return Matrix(texts, [], Sparse((len(texts), 0)), Sparse((len(texts), 0)))
    edges = pa.concat_tables(tables).unify_dictionaries().combine_chunks()
    names = edges["role"].chunk(0)
    used = np.flatnonzero(np.bincount(names.indices.to_numpy()))
    used = used[pc.sort_indices(names.dictionary.take(used)).to_numpy()]
    columns = np.zeros(len(names.dictionary), np.int32)
    columns[used] = np.arange(len(used))
    places = edges["row"].to_numpy(), columns[names.indices.to_numpy()]
    arrays = [Sparse((edges[name].to_numpy(), places), shape=(len(texts), len(used))) for name in ("weight", "count")]
    for array in arrays:
        array.eliminate_zeros()
    return Matrix(texts, names.dictionary.take(used).to_pylist(), *arrays)


def _asked_edges(ask: Asking, texts: list[str]) -> Iterator[pa.Table]:
    known = pa.array(texts, pa.string())
    for start in range(0, len(texts), _A_QUERY):
        if len(lists := ask.table("edges", words=texts[start : start + _A_QUERY])):
            rows = np.repeat(pc.index_in(lists["word"], known), pc.list_value_length(lists["roles"]))
            edges = {name: pc.list_flatten(lists[f"{name}s"]) for name in ("role", "count", "weight")}
            yield pa.table(edges | {"row": rows, "role": pc.dictionary_encode(edges["role"])})


def _stored_edges(build: tuple[Path, Manifest], texts: list[str]) -> Iterator[pa.Table]:
    """For thousands of words, the table is several times quicker to read than the graph."""
    known = pa.array(texts, pa.string())
    for part in Tables.of(*build).parts("weights", ["word", "role", "count", "weight"], rows=1 << 20, coded=True):
        words = part["word"].combine_chunks()
        rows = pc.index_in(words.dictionary, known).take(words.indices)
        yield part.drop_columns("word").append_column("row", rows).filter(pc.is_valid(rows))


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
