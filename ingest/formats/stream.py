"""An input's bytes, text and lines, decompressed and within the stated limits."""

from __future__ import annotations

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO

import webencodings
from xopen import xopen

from afford.ingest.formats import FORMATS
from afford.store.errors import AffordError, BadInput

LONGEST_TEXT = 500_000_000  # characters in a plain-text document
LONGEST_RECORD = 100_000_000  # characters in a line, cell or marked-up document
LARGEST_BINARY = 2_000_000_000  # bytes in a PDF, or in a Parquet file that is compressed or piped
LARGEST_EXPANSION = 500  # real text expands less than 10 times
_CHUNK = 1 << 18


@dataclass(frozen=True)
class ReadOptions:
    text_field: str | None = None
    encoding: str = "utf-8"
    input_format: str | None = None

    def __post_init__(self) -> None:
        if not webencodings.lookup(self.encoding):
            raise AffordError(f"{self.encoding!r} is not a known encoding. Try utf-8, utf-16le, cp1252 or latin1.")
        if self.input_format not in (None, *FORMATS):
            raise AffordError(f"There is no input format {self.input_format!r}. Choose from {', '.join(FORMATS)}.")


class Stream:
    def __init__(self, raw: IO[bytes], title: str, options: ReadOptions, left_out: Counter[str]) -> None:
        self.raw, self.title, self.options, self.left_out = raw, title, options, left_out
        self._expanded = 0
        self._file = xopen(raw, "rb", threads=0)
        self.is_plain_file = self._file is raw and raw.seekable()
        self.head = self._read()

    def _read(self) -> bytes:
        try:
            chunk: bytes = self._file.read(_CHUNK)
        except Exception as error:  # each decompressor has errors of its own
            raise BadInput(f"it is truncated or damaged ({error})") from error
        self._expanded += len(chunk)
        if self._expanded > 50_000_000 and self.raw.seekable() and self._expanded > LARGEST_EXPANSION * self.raw.tell():
            raise BadInput(f"it expands to over {LARGEST_EXPANSION} times its size, which is the limit")
        return chunk

    def chunks(self) -> Iterator[bytes]:
        return chain([self.head], iter(self._read, b""))

    def binary(self, limit: int = LARGEST_BINARY) -> bytes:
        whole = io.BytesIO()
        for chunk in self.chunks():
            whole.write(chunk)
            if whole.tell() > limit:
                raise BadInput(f"it is over the limit of {limit:,} bytes for its format")
        return whole.getvalue()

    def opening(self) -> str:
        """The first characters, to tell the format by."""
        return str(webencodings.decode(self.head[:2000], "utf-8")[0]).lstrip()

    def pieces(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        try:
            decoded, _ = webencodings.iter_decode(self.chunks(), self.options.encoding, errors="strict")
            for piece in decoded:
                if "\0" in piece:
                    raise BadInput("it holds NUL bytes, so it is not text (for UTF-16, pass --encoding utf-16le)")
                yield newlines.decode(piece)
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.end + 5]
            raise BadInput(
                f"it is not {error.encoding} text, near {near!r}. Save it as UTF-8, or pass --encoding, such as cp1252"
            ) from error
        yield newlines.decode("", final=True)

    def bounded(self, limit: int) -> Iterator[str]:
        """The pieces of a file that is one document."""
        length = 0
        for piece in self.pieces():
            length += len(piece)
            if length > limit:
                raise BadInput(f"it is over the limit of {limit:,} characters for one document. Split it up")
            yield piece

    def text(self, limit: int = LONGEST_RECORD) -> str:
        return "".join(self.bounded(limit))

    def lines(self) -> Iterator[str]:
        """Lines with their endings. Only LF and CR end one: JSON strings may hold other separators."""
        unfinished: list[str] = []
        for piece in self.pieces():
            *whole, rest = piece.split("\n")
            if whole:
                whole[0] = "".join([*unfinished, whole[0]])
                unfinished = []
                yield from (line + "\n" for line in whole)
            unfinished.append(rest)
            if sum(map(len, unfinished)) > LONGEST_RECORD:
                raise BadInput(f"it has a line over the limit of {LONGEST_RECORD:,} characters")
        if last := "".join(unfinished):
            yield last
