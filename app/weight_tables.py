"""A weighting's arrays, written as the tables that the graph is loaded from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from afford.counts import Counts
from afford.store.tables import Tables
from afford.weighting.arrays import Dense, Sparse, entry_rows, row_norms, scale_columns

DECIMALS = 6  # both engines and every export then hold exactly the same numbers


@dataclass
class Weighted:
    counts: Counts
    vectors: Dense
    weights: Sparse
    cosines: Sparse  # with the neighbours that lent
    shares: Sparse
    directions: Dense | None = None  # each role's prototype
    emphasis: Dense | None = None

    def role_vectors(self) -> Sparse:
        return self.weights if self.emphasis is None else scale_columns(self.weights, self.emphasis)


def write_weighted(tables: Tables, weighted: Weighted, similar: Sparse) -> dict[str, int]:
    """Returns the totals. `similar` holds each word's nearest by roles."""
    counts = weighted.counts
    texts = counts.words["text"].combine_chunks()
    edges = tables.write("weights", _edges(weighted))
    norms = row_norms(weighted.role_vectors())
    # A word that only the vectors know is kept if it was lent something.
    kept = (norms > 0) | (counts.words["count"].to_numpy() > 0)
    tables.write("words", [counts.words.append_column("norm", pa.array(norms.round(DECIMALS))).filter(kept)])
    emphasis = np.ones(len(counts.roles)) if weighted.emphasis is None else weighted.emphasis
    tables.write("roles", [counts.roles.append_column("emphasis", pa.array(emphasis))])
    tables.write("prepositions", [counts.prepositions])
    tables.write("resolved", [counts.resolved])
    tables.write("vectors", [_vectors("word", texts, weighted.vectors * kept[:, None])])
    directions = weighted.directions
    tables.write("prototypes", [] if directions is None else [_vectors("role", counts.roles["name"], directions)])

    def links(basis: str, cosines: Sparse, pattern: Sparse, lends: bool) -> pa.Table:
        rows, columns = entry_rows(pattern), pattern.indices
        table = {"word": texts.take(rows), "neighbour": texts.take(columns), "basis": pa.repeat(basis, len(rows))}
        numbers = {"cosine": _at(cosines, rows, columns).clip(max=1), "share": pattern.data * lends}
        return pa.table(table | {name: _rounded(values) for name, values in numbers.items()}).filter(kept[rows])

    lent = links("vectors", weighted.cosines, weighted.shares, lends=True)
    tables.write("neighbours", [links("roles", similar, similar, lends=False), lent])
    return {"words": int(kept.sum()), "roles": len(counts.roles), "edges": edges}


def _vectors(column: str, keys: pa.Array, matrix: Dense) -> pa.Table:
    vectors = pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
    return pa.table({column: keys, "vector": vectors}).filter(matrix.any(axis=1))


def _edges(weighted: Weighted) -> Iterator[pa.Table]:
    """Every pair that has a weight or a count."""
    counts, pmi = weighted.counts, weighted.counts.ppmi()
    words, roles = counts.words["text"].combine_chunks(), counts.roles["name"].combine_chunks()
    for start in range(0, len(words), 4096):
        block = slice(start, start + 4096)
        # As complex numbers, one sum aligns the weights with the counts.
        both = (weighted.weights[block] + 1j * counts.matrix[block]).sorted_indices()
        rows, seen = entry_rows(both), both.data.imag.astype(np.int64)
        scores = np.zeros(both.nnz)
        scores[seen > 0] = _at(pmi[block], rows[seen > 0], both.indices[seen > 0])
        yield pa.table(
            {"word": words.take(rows + start), "role": roles.take(both.indices), "count": seen}
            | {"ppmi": _rounded(scores), "weight": _rounded(both.data.real)}
        )


def _at(matrix: Sparse, rows: Dense, columns: Dense) -> Dense:
    if not len(rows):
        return np.zeros(0)
    values: Dense = matrix.sorted_indices()[rows, columns]
    return values


def _rounded(values: Dense) -> Dense:
    return np.where(values > 0, values.astype(np.float64).round(DECIMALS).clip(min=10.0**-DECIMALS), 0.0)
