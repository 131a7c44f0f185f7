"""The Parquet tables of a knowledge base. docs/storage.md describes each column."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from afford.store.errors import AffordError
from afford.store.manifest import Manifest, read_manifest

_TEXT, _INDEX, _ID, _REAL = pa.string(), pa.int32(), pa.int64(), pa.float64()
_WORDS = pa.list_(pa.struct({"word": _TEXT, "kind": _TEXT}))
_SPAN = {"label": _TEXT, "head": _INDEX, "start": _INDEX, "end": _INDEX}
_ARGUMENT = pa.struct(_SPAN | {"preposition": _TEXT, "position": _TEXT, "phrase": _WORDS, "fillers": _WORDS})

# These three cost labelling to make. The rest are derived from them by every build.
LABELLED = {
    "documents": pa.schema({"id": _TEXT, "source": _TEXT, "title": _TEXT, "metadata": _TEXT}),
    "sentences": pa.schema(
        {"id": _ID, "document": _TEXT, "start": _ID, "text": _TEXT, "imported": pa.bool_()}
        | {"tokens": pa.list_(_TEXT), "xpos": pa.list_(_TEXT), "heads": pa.list_(_INDEX), "deps": pa.list_(_TEXT)}
    ),
    "frames": pa.schema(
        {"id": _ID, "sentence": _ID, "document": _TEXT, "token": _INDEX, "predicate": _TEXT}
        | {"negated": pa.bool_(), "arguments": pa.list_(_ARGUMENT)}
    ),
}
SCHEMAS = LABELLED | {
    "counts": pa.schema({"word": _TEXT, "role": _TEXT, "preposition": _TEXT, "count": _ID}),
    "words": pa.schema({"text": _TEXT, "kind": _TEXT, "count": _ID, "norm": _REAL}),
    "roles": pa.schema(
        {"name": _TEXT, "predicate": _TEXT, "arg": _TEXT, "usual": _TEXT, "count": _ID}
        | {"subject_share": _REAL, "sole_share": _REAL, "object_share": _REAL, "emphasis": _REAL}
    ),
    "weights": pa.schema({"word": _TEXT, "role": _TEXT, "count": _ID, "ppmi": _REAL, "weight": _REAL}),
    "prepositions": pa.schema({"word": _TEXT, "role": _TEXT, "preposition": _TEXT, "count": _ID, "usual": pa.bool_()}),
    "neighbours": pa.schema({"word": _TEXT, "neighbour": _TEXT, "basis": _TEXT, "cosine": _REAL, "share": _REAL}),
    "vectors": pa.schema({"word": _TEXT, "vector": pa.list_(pa.float32())}),
    "prototypes": pa.schema({"role": _TEXT, "vector": pa.list_(pa.float32())}),
    "antecedents": pa.schema({"document": _TEXT, "sentence": _ID, "token": _INDEX, "word": _TEXT, "kind": _TEXT}),
    "resolved": pa.schema({"word": _TEXT, "role": _TEXT, "count": _ID}),
}
_SINCE_FORMAT = {"prototypes": 2, "antecedents": 2, "resolved": 2}
_ADDED_COLUMNS = {"roles": {"emphasis": 1.0}}  # with their values in a table written before them


def write_parquet(path: Path | pa.NativeFile, schema: pa.Schema, parts: Iterable[pa.Table]) -> int:
    rows = 0
    with pq.ParquetWriter(path, schema, compression="zstd", write_page_checksum=True) as writer:
        for part in parts:
            if len(part):
                writer.write_table(part.select(schema.names).cast(schema))
                rows += len(part)
    return rows


def rows_among(table: pa.Table, column: str, texts: Iterable[str] | pa.Array) -> pa.Table:
    values = texts if isinstance(texts, pa.Array | pa.ChunkedArray) else pa.array(list(texts), _TEXT)
    return table.filter(pc.is_in(table[column], values))


def regrouped(parts: Iterable[pa.Table], rows: int) -> Iterator[pa.Table]:
    """The same rows, in parts of at least this many."""
    waiting: list[pa.Table] = []
    for part in parts:
        waiting.append(part)
        if sum(map(len, waiting)) >= rows:
            yield pa.concat_tables(waiting)
            waiting = []
    if waiting:
        yield pa.concat_tables(waiting)


@contextmanager
def open_parquet(path: Path, remedy: str, coded: list[str] | None = None) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True, read_dictionary=coded) as file:
            yield file
    except (OSError, pa.ArrowInvalid) as error:
        cause = str(error).strip().partition("\n")[0]
        raise AffordError(f"{path} is damaged or missing ({cause}). {remedy}") from error


def _completed(name: str, table: pa.Table, columns: list[str] | None) -> pa.Table:
    for column, value in _ADDED_COLUMNS.get(name, {}).items():
        if column not in table.column_names and column in (columns or [column]):
            table = table.append_column(column, pa.repeat(value, len(table)))
    return table


class Tables:
    """The tables of one build."""

    def __init__(self, folder: Path, absent: Collection[str] = ()) -> None:
        self.folder, self._absent = folder, absent

    @classmethod
    def of(cls, root: Path, manifest: Manifest | None = None) -> Self:
        """A knowledge base's current tables. Those that its format did not have are empty."""
        manifest = manifest or read_manifest(root)
        return cls(manifest.tables(root), [name for name, since in _SINCE_FORMAT.items() if manifest.format < since])

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.parquet"

    def write(self, name: str, parts: Iterable[pa.Table]) -> int:
        return write_parquet(self.path(name), SCHEMAS[name], parts)

    def parts(
        self, name: str, columns: list[str] | None = None, rows: int = 65_536, *, coded: bool = False
    ) -> Iterator[pa.Table]:
        """`coded` leaves text as dictionary arrays."""
        with self._open(name, columns if coded else None) as file:
            for batch in file.iter_batches(rows, columns=columns):
                yield _completed(name, pa.Table.from_batches([batch]), columns)

    def read(self, name: str, columns: list[str] | None = None) -> pa.Table:
        with self._open(name) as file:
            return _completed(name, file.read(columns), columns)

    def count(self, name: str) -> int:
        with self._open(name) as file:
            return int(file.metadata.num_rows)

    def _open(self, name: str, coded: list[str] | None = None) -> AbstractContextManager[pq.ParquetFile]:
        if name not in self._absent:
            return open_parquet(self.path(name), self._remedy(name), coded)
        empty = pa.BufferOutputStream()
        write_parquet(empty, SCHEMAS[name], ())
        return nullcontext(pq.ParquetFile(empty.getvalue()))

    @staticmethod
    def _remedy(name: str) -> str:
        if name in LABELLED:
            return "Restore it from a backup, or build into a new folder."
        return "Run `afford build --kb DIR` with no input to make it again."
