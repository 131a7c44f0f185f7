"""Label text without building anything."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from afford.ingest.formats.stream import ReadOptions
from afford.ingest.paragraphs import canonical, one_line
from afford.ingest.running import Runner
from afford.ingest.shards import cut_text, in_shards, locate_sentences
from afford.ingest.sources import Source, checked_text, find_sources
from afford.ingest.tokens import tokenize
from afford.store.errors import AffordError, BadInput
from afford.store.places import Location
from afford.store.records import Document, Sentence

if TYPE_CHECKING:
    from afford.ingest.labeller import Labeller

# Text to split into sentences, or one sentence's tokens.
Piece = str | list[str]


def label(text: str, *, tokenized: bool = False, workers: int | None = None, device: str = "cpu") -> list[Sentence]:
    """The sentences of `text`, with their frames. `tokenized` text has one sentence a line, split at spaces."""
    text = checked_text(text)
    pieces = _token_lists(text.removesuffix("\n").split("\n") if text else []) if tokenized else _pieces(Document(text))
    return list(_labelled(pieces, Runner(workers, device=device)))


def label_file(path: Location, options: ReadOptions, runner: Runner, *, tokenized: bool = False) -> Iterator[Sentence]:
    """Streams any input that `build` reads."""
    sources = find_sources([path], Counter())
    return _labelled((piece for source in sources for piece in _read(source, options, tokenized)), runner)


def _read(source: Source, options: ReadOptions, tokenized: bool) -> Iterator[Piece]:
    try:
        if tokenized:
            with source.stream(options, Counter()) as stream:
                yield from _token_lists(stream.lines())
        else:
            for document in source.records(options, Counter()):
                yield from _pieces(document)
    except BadInput as error:
        raise AffordError(f"{source.path or source.name}: {error}") from error


def _token_lists(lines: Iterable[str]) -> Iterator[Piece]:
    """An empty line gives an empty sentence, so that output lines match input lines."""
    for line in lines:
        yield [
            token for token in line.lstrip("\ufeff").strip("\r\n").encode(errors="replace").decode().split(" ") if token
        ]


def _pieces(document: Document) -> Iterator[Piece]:
    if document.imported is not None:
        yield from (sentence.tokens for sentence in document.imported)
    elif document.is_sentence:
        yield tokenize(one_line(document.text))[0]
    else:
        yield from (text for _, text in cut_text(canonical(document.text)))


def _labelled(pieces: Iterable[Piece], runner: Runner) -> Iterator[Sentence]:
    shards = in_shards(pieces, lambda piece: len(piece) if isinstance(piece, str) else 5 * len(piece) + 1)
    for sentences in runner.map(_label_pieces, shards):
        yield from sentences


def _label_pieces(pieces: list[Piece], labeller: Labeller) -> list[Sentence]:
    sentences = []
    for piece in pieces:
        sentences += [tokens for *_, tokens in locate_sentences(piece, None)] if isinstance(piece, str) else [piece]
    return labeller.label(sentences)
