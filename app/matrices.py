"""Many words' edges at once, as sparse arrays."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from afford.asking import Asking
from afford.graph_schema.edge_array import Edges
from afford.store.errors import AffordError
from afford.weighting.arrays import Dense, Sparse, in_blocks, scale_columns, with_data
from afford.weighting.reduction import unit_roles

_A_QUERY = 1000  # words; the edges of many more would not fit in a server's memory
_LISTS = pa.schema(
    {
        "word": pa.string(),
        "roles": pa.list_(pa.string()),
        "counts": pa.list_(pa.int64()),
        "weights": pa.list_(pa.float64()),
    }
)


@dataclass(frozen=True)
class Matrix:
    """One row for each word, empty if it is unknown, and one column for each role that any of them fills."""

    words: list[str]
    roles: list[str]
    weights: Sparse
    counts: Sparse


def matrix(ask: Asking, words: Iterable[str]) -> Matrix:
    try:
        texts = pc.unique(pa.array([words] if isinstance(words, str) else list(words), pa.string()))
    except (TypeError, UnicodeError) as error:
        raise AffordError(f"The words must be text ({error}).") from error
    edges = ask.graph.edge_array.of(texts) if ask.graph.edge_array else _asked_edges(ask, texts)
    used = np.bincount(edges.roles, minlength=len(edges.names)) > 0
    columns, bounds = (used.cumsum(dtype=np.int32) - 1)[edges.roles], np.append(0, edges.lengths.cumsum())
    weights = Sparse((edges.weights.astype(np.float64), columns, bounds), shape=(len(texts), used.sum()))
    counts = with_data(weights, edges.counts.astype(np.int64))
    weights.eliminate_zeros()
    return Matrix(texts.to_pylist(), edges.names.filter(used).to_pylist(), weights, counts)


def _asked_edges(ask: Asking, texts: pa.Array) -> Edges:
    starts = range(0, len(texts), _A_QUERY)
    parts = (ask.table("edges", words=texts.slice(start, _A_QUERY).to_pylist()) for start in starts)
    found = pa.concat_tables([_LISTS.empty_table(), *(part.cast(_LISTS) for part in parts if len(part))])
    rows = found.take(pc.index_in(texts, found["word"]))
    roles, *numbers = (pc.list_flatten(rows[name]) for name in ("roles", "counts", "weights"))
    names, lengths = pc.unique(roles).sort(), pc.list_value_length(rows["roles"]).fill_null(0)
    return Edges(names, *(column.to_numpy() for column in (lengths, pc.index_in(roles, names), *numbers)))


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
    emphasis = {row["role"]: row["emphasis"] for row in ask.once(all_roles)}
    unit = unit_roles(scale_columns(found.weights, np.array([emphasis[role] for role in found.roles])))
    ones, others = _places(found.words, pairs, 0), _places(found.words, pairs, 1)
    blocks = in_blocks(len(pairs), 4096, lambda rows: unit[ones[rows]].multiply(unit[others[rows]]).sum(axis=1))
    return np.concatenate(blocks)


def all_roles(ask: Asking) -> list[dict[str, Any]]:
    return list(ask.table("all_roles").to_pylist())


def _places(names: list[str], pairs: Sequence[tuple[str, str]], side: int) -> Dense:
    places = {name: place for place, name in enumerate(names)}
    return np.array([places.get(pair[side], len(names)) for pair in pairs])
