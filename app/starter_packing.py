"""The starter graph as it is shipped: counts, neighbour lists and weights, at about two bytes an edge.

PPMI, word vectors and role prototypes follow from these and the shipped vectors, and are worked out again.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from afford.counts import Counts
from afford.store.tables import SCHEMAS, Tables
from afford.weight_tables import Weighted, write_weighted
from afford.weighting.arrays import Dense, Sparse, unit_rows, with_data
from afford.weighting.prototypes import Prototypes
from afford.weighting.settings import Shrinkage
from afford.weighting.shrinkage import emphasis, lending_shares
from afford.weighting.vectors import shipped_vectors

_WEIGHT_STEPS = 24  # for each factor of e: a weight is within 2.1% of the formula's
_COSINE_STEPS = 500


def coarse(weights: Sparse) -> Sparse:
    """The weights as they will unpack."""
    return with_data(weights, np.exp(_levels(weights.data) / _WEIGHT_STEPS))


def _levels(weights: Dense) -> Dense:
    levels: Dense = np.rint(np.log(weights) * _WEIGHT_STEPS)
    return levels


def pack(folder: Path, weighted: Weighted, similar: Sparse) -> None:
    """It is smallest with the commonest words and roles first."""
    counts = weighted.counts
    _write(folder, "words", counts.words)
    _write(folder, "roles", counts.roles)
    prepositions = counts.prepositions
    for name, known in (("word", counts.words["text"]), ("role", counts.roles["name"])):
        place = prepositions.column_names.index(name)
        prepositions = prepositions.set_column(place, name, pc.index_in(prepositions[name], known))
    _write(folder, "prepositions", prepositions.sort_by([("word", "ascending"), ("role", "ascending")]))
    both = (weighted.weights + 1j * counts.matrix).sorted_indices()
    _write_rows(folder, "edges", both, level=_levels(both.data.real) + 512, count=both.data.imag)
    for name, cosines in (("lenders", weighted.cosines.sorted_indices()), ("similar", similar.sorted_indices())):
        _write_rows(folder, name, cosines, cosine=np.ceil(cosines.data * _COSINE_STEPS - 0.5).clip(min=1))


def unpack(folder: Path, tables: Tables) -> dict[str, int]:
    words, roles, prepositions = (_read(folder, name) for name in ("words", "roles", "prepositions"))
    for name, known in (("word", words["text"]), ("role", roles["name"])):
        place = prepositions.column_names.index(name)
        prepositions = prepositions.set_column(place, name, known.take(prepositions[name]))
    edges = _read_rows(folder, "edges", (len(words), len(roles)))
    counts = Counts(words, roles, with_data(edges["count"], edges["count"].data.astype(np.int64)), prepositions)
    weights = with_data(edges["level"], np.exp((edges["level"].data - 512) / _WEIGHT_STEPS))
    cosines, similar = (
        _read_rows(folder, name, (len(words), len(words)))["cosine"] / _COSINE_STEPS for name in ("lenders", "similar")
    )
    vectors, settings = shipped_vectors().lookup(counts.texts()), Shrinkage()
    directions = Prototypes(counts.matrix, unit_rows(vectors), counts.is_kind("noun")).directions(
        settings.reliable_role
    )
    shares = lending_shares(cosines, words["count"].to_numpy(), settings)
    weighted = Weighted(counts, vectors, weights, cosines, shares, directions, emphasis(counts.matrix, settings))
    totals = write_weighted(tables, weighted, similar)
    for name in SCHEMAS:
        if not tables.path(name).exists():
            tables.write(name, ())
    return totals


def _write_rows(folder: Path, name: str, pattern: Sparse, **values: Dense) -> None:
    """Each entry's gap from the one before, in a matrix read row by row; nearly all gaps are small."""
    places = np.repeat(np.arange(pattern.shape[0]), np.diff(pattern.indptr)) * pattern.shape[1] + pattern.indices
    columns = {"gap": np.diff(places, prepend=0)} | values
    _write(folder, name, pa.table({key: column.astype(np.int32) for key, column in columns.items()}))


def _read_rows(folder: Path, name: str, shape: tuple[int, int]) -> dict[str, Sparse]:
    table = _read(folder, name)
    places = np.cumsum(table["gap"].to_numpy(), dtype=np.int64)
    starts = np.searchsorted(places, np.arange(shape[0] + 1) * shape[1]).astype(np.int32)
    columns = (places % shape[1]).astype(np.int32)
    return {key: Sparse((table[key].to_numpy(), columns, starts), shape=shape) for key in table.column_names[1:]}


def _write(folder: Path, name: str, table: pa.Table) -> None:
    numbers = [field.name for field in table.schema if pa.types.is_integer(field.type)]
    options = {"use_dictionary": False, "use_byte_stream_split": numbers, "write_page_checksum": True}
    pq.write_table(table, folder / f"{name}.parquet", compression="zstd", compression_level=12, **options)


def _read(folder: Path, name: str) -> pa.Table:
    return pq.read_table(folder / f"{name}.parquet", page_checksum_verification=True)
