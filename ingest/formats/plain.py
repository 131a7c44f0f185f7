"""Plain text: one file, one document."""

from __future__ import annotations

from collections.abc import Iterator

from afford.ingest.formats.stream import LONGEST_TEXT, Stream
from afford.store.records import Document


def read(stream: Stream) -> Iterator[Document]:
    yield Document(stream.text(LONGEST_TEXT), stream.title)
