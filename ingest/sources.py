"""What the user pointed at (files, folders, standard input, strings), as sources of documents."""

from __future__ import annotations

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO

from afford.ingest.formats import FORMATS
from afford.ingest.formats.stream import LONGEST_TEXT, ReadOptions, Stream
from afford.ingest.paragraphs import canonical, one_line
from afford.store.errors import AffordError, BadInput
from afford.store.folder import MARKER
from afford.store.places import Location
from afford.store.records import Document

STDIN, STRINGS = "<stdin>", "<strings>"

_BY_SUFFIX = {suffix: name for name, (_, suffixes, _) in FORMATS.items() for suffix in suffixes.split()}
_COMPRESSION = re.compile(r"\.(?:gz|bz2|xz|zst)$", re.IGNORECASE)
_TWO_WORDS = re.compile(r"[A-Za-z]\S{0,30} \S{0,30}[A-Za-z]")
_PATIENCE = 20_000  # records without prose, at the start of a file, before giving up on it


@dataclass
class Source:
    """A file, standard input, or strings from Python."""

    name: str
    path: Path | None = None
    strings: Iterable[str] | None = None
    size: int = 0
    _raw: IO[bytes] | None = field(default=None, repr=False)

    def position(self) -> int:
        """Bytes read so far."""
        return self._raw.tell() if self._raw and not self._raw.closed and self._raw.seekable() else self.size

    @contextmanager
    def stream(self, options: ReadOptions, left_out: Counter[str]) -> Iterator[Stream]:
        try:
            with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as self._raw:
                yield Stream(self._raw, Path(_COMPRESSION.sub("", self.name)).stem, options, left_out)
        except OSError as error:
            raise BadInput(error.strerror or str(error)) from error

    def records(self, options: ReadOptions, left_out: Counter[str]) -> Iterator[Document]:
        if self.strings is not None:
            yield from (Document(checked_text(text)) for text in self.strings)
            return
        with self.stream(options, left_out) as stream:
            module = FORMATS[options.input_format or format_of(self.name, stream)][0]
            yield from import_module(f"afford.ingest.formats.{module}").read(stream)

    def documents(self, options: ReadOptions, left_out: Counter[str]) -> Iterator[Document]:
        """The records that hold prose, in canonical form."""
        found = False
        for number, document in enumerate(self.records(options, left_out), 1):
            if document.imported is None:
                document.text = canonical(document.text)
            if _TWO_WORDS.search(document.text):
                found = True
                document.title = one_line(document.title)
                yield document
            else:
                left_out["documents with no prose"] += 1
                if number == _PATIENCE and not found:
                    raise BadInput(f"there is no prose in its first {_PATIENCE:,} records")


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise BadInput(f"each text must be a str, not {type(text).__name__}")
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"a text is over the limit of {LONGEST_TEXT:,} characters for one document")
    return text


def _suffix(name: str) -> str:
    return Path(_COMPRESSION.sub("", name)).suffix.lower()


def format_of(name: str, stream: Stream) -> str:
    named = _BY_SUFFIX.get(_suffix(name), "text")
    if named not in ("text", "mediawiki"):
        return named
    opening = stream.opening()
    if opening.startswith(("PK\x03\x04", "{\\rtf")):
        raise BadInput("it is a zip, Office or RTF file. Unpack it, or save it as text, HTML, CSV or PDF")
    return next((name for name, (_, _, start) in FORMATS.items() if start and re.match(start, opening)), named)


def source_name(path: Location) -> str:
    return os.fsencode(Path(path).expanduser().resolve()).decode(errors="backslashreplace")


@contextmanager
def one_stream(path: Location, options: ReadOptions) -> Iterator[Stream]:
    """A file, or "-" for standard input. Bad input met inside the block is reported under its name."""
    source = Source(STDIN) if path == "-" else Source(str(path), Path(path).expanduser())
    try:
        with source.stream(options, Counter()) as stream:
            yield stream
    except BadInput as error:
        raise AffordError(f"{source.name}: {error}") from error


def find_sources(inputs: Iterable[Location], left_out: Counter[str]) -> list[Source]:
    sources = {}
    for item in inputs:
        path = Path(item).expanduser()
        if item == "-":
            sources[STDIN] = Source(STDIN)
        elif not path.exists():
            raise AffordError(f"{item}: no such file or folder")
        elif path.is_fifo():
            sources[str(path)] = Source(STDIN, path)  # a pipe's name means nothing later, so it only adds
        else:
            for file in _walk(path, left_out) if path.is_dir() else [path]:
                name = source_name(file)
                sources[name] = Source(name, file, size=file.stat().st_size if file.exists() else 0)
    return list(sources.values())


def _walk(folder: Path, left_out: Counter[str], visited: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if (folder / MARKER).exists() or folder.resolve() in visited:
        return
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        yield folder  # reading it fails, and names it
        return
    for path in paths:
        suffix = _suffix(path.name)
        if path.name.startswith((".", "~$")) or path.name == "__MACOSX":
            continue
        if path.is_dir():
            yield from _walk(path, left_out, visited | {folder.resolve()})
        elif (suffix in _BY_SUFFIX or not suffix or suffix.startswith(".xml-")) and (
            path.is_file() or not path.exists()
        ):
            yield path
        else:
            left_out[f"files of other types ({suffix[:10]})"] += 1


def paths_and_texts(inputs: Location | Iterable[Location]) -> tuple[list[Location], Iterable[str] | None]:
    """Strings are paths only if all of them look like paths, so that one stray text never opens a file."""
    items = iter([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
    seen: list[Location] = []
    for item in items:
        seen.append(item)
        if not isinstance(item, os.PathLike) and not _looks_like_path(item):
            return [], map(_not_a_file, chain(seen, items))
    return seen, None


def _looks_like_path(text: object) -> bool:
    if not isinstance(text, str) or not text or len(text) > 1000 or "\n" in text:
        return False
    return " " not in text or _suffix(text) in _BY_SUFFIX or os.path.exists(text)


def _not_a_file(item: Location) -> str:
    if isinstance(item, os.PathLike) or (
        _looks_like_path(item) and _suffix(item) in _BY_SUFFIX and os.path.isfile(item)
    ):
        raise BadInput(f"{item} is a path among texts. Pass the paths as `inputs` and the texts as `texts=`")
    return item
