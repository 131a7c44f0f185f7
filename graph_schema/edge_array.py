"""The FILLS edges as one array in a file. Cypher takes half a microsecond an edge, too long for thousands of words."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from afford.store.tables import Tables

# The file is each word's first place and number of edges, in the order of the words table, and then the edges.
_SPAN = np.dtype([("start", "<i8"), ("length", "<i8")])
_EDGE = np.dtype([("role", "<i4"), ("count", "<i4"), ("weight", "<f8")])
_A_PART = 1 << 18


class Edges(NamedTuple):
    """Of several words, one after another."""

    names: pa.Array  # of roles, sorted
    lengths: NDArray[Any]  # one for each word
    roles: NDArray[Any]  # places in `names`
    counts: NDArray[Any]
    weights: NDArray[Any]


def _names(tables: Tables) -> tuple[pa.Array, pa.Array]:
    words, roles = tables.read("words", ["text"])[0], tables.read("roles", ["name"])[0]
    return words.combine_chunks(), roles.combine_chunks().sort()


def write(path: Path, tables: Tables) -> None:
    words, roles = _names(tables)
    spans, written = np.zeros(len(words), _SPAN), 0
    with path.open("wb") as file:
        file.seek(spans.nbytes)
        for part in tables.parts("weights", ["word", *(_EDGE.names or ())], rows=_A_PART, coded=True):
            (batch,) = part.to_batches()
            columns = [_places(batch["role"], roles), batch["count"].to_numpy(), batch["weight"].to_numpy()]
            file.write(np.rec.fromarrays(columns, _EDGE).data)
            # A word's edges are together, though a part may end among them.
            owners = _places(batch["word"], words)
            ends = np.flatnonzero(np.diff(owners, append=-1)) + 1
            own = owners[ends - 1]
            spans["length"][own] += np.diff(ends, prepend=0)
            spans["start"][own] = written + ends - spans["length"][own]
            written += len(batch)
        file.seek(0)
        file.write(spans.data)


def _places(coded: pa.DictionaryArray, names: pa.Array) -> NDArray[Any]:
    places: NDArray[Any] = pc.index_in(coded.dictionary, names).to_numpy()[coded.indices.to_numpy()]
    return places


class EdgeArray:
    """Mapped, so that only what is asked for is read, and processes share it."""

    def __init__(self, path: Path, tables: Tables) -> None:
        self._words, self._roles = _names(tables)
        data, middle = np.asarray(np.memmap(path, mode="r")), len(self._words) * _SPAN.itemsize
        self._spans, self._edges = data[:middle].view(_SPAN), data[middle:].view(_EDGE)

    def of(self, words: pa.Array) -> Edges:
        """The words are distinct. An unknown one has no edges."""
        # This way round, the hash table is of the few words and not of the many.
        asked = pc.index_in(self._words, words).fill_null(-1).to_numpy()
        spans = np.zeros(len(words), _SPAN)
        spans[asked[asked >= 0]] = self._spans[asked >= 0]
        lengths = spans["length"]
        edges = self._edges.take(
            np.arange(lengths.sum()) + (spans["start"] - lengths.cumsum() + lengths).repeat(lengths)
        )
        return Edges(self._roles, lengths, edges["role"], edges["count"], edges["weight"])
