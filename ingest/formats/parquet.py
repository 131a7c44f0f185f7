"""Parquet: one row, one document."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from afford.ingest.formats.fields import text_field, to_document
from afford.ingest.formats.stream import Stream
from afford.store.errors import BadInput
from afford.store.records import Document


def read(stream: Stream) -> Iterator[Document]:
    try:
        file = pq.ParquetFile(
            stream.raw if stream.is_plain_file else pa.BufferReader(stream.binary()), pre_buffer=False
        )
        field = text_field(file.schema_arrow.names, stream.options.text_field)
        rows = (row for batch in file.iter_batches(256, use_threads=False) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield to_document(row, field, f"row {number}", stream.title)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise BadInput(f"it is not a readable Parquet file ({error})") from error
