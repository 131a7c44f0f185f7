"""Many words' edges at once, as sparse arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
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
    asked = ask.kept["words asked"] = ask.kept.get("words asked", 0) + len(texts)
    # Past this many words, reading the whole table once costs less than further queries.
    if ask.build and asked > _A_QUERY and "edges" not in ask.kept:
        ask.kept["edges"] = _Edges(_stored_edges(ask.build))
    edges: _Edges = ask.kept.get("edges") or _Edges(_asked_edges(ask, texts))
    return edges.of(texts)


class _Edges:
    """From tables of `word`, `role`, `count` and `weight`, whose text is in dictionary arrays."""

    def __init__(self, parts: Iterable[pa.Table]) -> None:
        batches = [batch for part in parts for batch in part.to_batches() if len(batch)]
        names = pc.unique(pa.chunked_array([batch["role"].dictionary for batch in batches], pa.string())).sort()
        self._names = np.array(names.to_pylist(), object)
        self._runs: dict[str, list[tuple[list[Dense], slice]]] = {}
        for batch in batches:
            roles = pc.index_in(batch["role"].dictionary, names).to_numpy()[batch["role"].indices.to_numpy()]
            columns, rows = (
                [roles, batch["weight"].to_numpy(), batch["count"].to_numpy()],
                batch["word"].indices.to_numpy(),
            )
            bounds = [0, *(np.flatnonzero(rows[1:] != rows[:-1]) + 1).tolist(), len(rows)]
            words = batch["word"].dictionary.take(rows[bounds[:-1]]).to_pylist()
            for word, run in zip(words, pairwise(bounds), strict=True):
                self._runs.setdefault(word, []).append((columns, slice(*run)))

    def of(self, texts: list[str]) -> Matrix:
        runs = [self._runs.get(text, []) for text in texts]
        bounds = np.cumsum([0, *(sum(run.stop - run.start for _, run in own) for own in runs)])
        roles, *values = (
            np.concatenate([np.zeros(0, kind), *(columns[place][run] for own in runs for columns, run in own)])
            for place, kind in enumerate((np.int32, np.float64, np.int64))
        )
        used = np.bincount(roles, minlength=len(self._names)) > 0
        columns, shape = (used.cumsum(dtype=np.int32) - 1)[roles], (len(texts), used.sum())
        arrays = [Sparse((data, columns.copy(), bounds.copy()), shape=shape) for data in values]
        for array in arrays:
            array.eliminate_zeros()
        return Matrix(texts, self._names[used].tolist(), *arrays)


def _asked_edges(ask: Asking, texts: list[str]) -> Iterator[pa.Table]:
    for start in range(0, len(texts), _A_QUERY):
        if len(lists := ask.table("edges", words=texts[start : start + _A_QUERY]).combine_chunks()):
            edges = {name: pc.list_flatten(lists[f"{name}s"]) for name in ("role", "count", "weight")}
            words = pc.dictionary_encode(lists["word"]).take(pc.list_parent_indices(lists["roles"]))
            yield pa.table(edges | {"word": words, "role": pc.dictionary_encode(edges["role"])})


def _stored_edges(build: tuple[Path, Manifest]) -> Iterator[pa.Table]:
    return Tables.of(*build).parts("weights", ["word", "role", "count", "weight"], rows=1 << 20, coded=True)


def weights(ask: Asking, pairs: Sequence[tuple[str, str]]) -> Dense:
    """Of (word, role) pairs; 0 where there is no edge."""
    found = matrix(ask, (word for word, _ in pairs))
    found.weights.sort_indices()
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
