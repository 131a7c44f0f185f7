"""The unit of work: passages of text in, one labelled Parquet shard out."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

import pyarrow as pa

from afford.ingest.imported import merge_frames
from afford.ingest.paragraphs import BREAK
from afford.ingest.sentences import split_sentences
from afford.ingest.triples import Reducer
from afford.ingest.version import LABELLER
from afford.store.pending import SHARD, PassageKey, encode_shard
from afford.store.records import Document, Sentence

if TYPE_CHECKING:
    from afford.ingest.labeller import Labeller

T = TypeVar("T")
SHARD_SIZE = 200_000  # characters: about two seconds of labelling
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?] (?=[A-Z])")
_ID_BITS = 2**63 - 1


@dataclass(slots=True)
class Passage:
    key: PassageKey
    text: str
    imported: list[Sentence] | None = None


def document_id(document: Document) -> str:
    digest = hashlib.blake2b(digest_size=16)
    for start in range(0, len(document.text), SHARD_SIZE):
        digest.update(document.text[start : start + SHARD_SIZE].encode())
    for sentence in document.imported or ():
        roles = [
            (frame.predicate, [(arg.label, arg.start, arg.end) for arg in frame.args]) for frame in sentence.frames
        ]
        digest.update(repr(roles).encode())
    return digest.hexdigest()


def cut_text(text: str) -> Iterator[tuple[int, str]]:
    """Pieces of a canonical text with their offsets, cut at a paragraph if there is one, else a sentence or a space."""
    start = 0
    while len(text) - start > SHARD_SIZE:
        low, high = start + SHARD_SIZE // 2, start + SHARD_SIZE
        end = text.rfind(BREAK, low, high)
        if end < 0:
            stop = _SENTENCE_END.search(text, low, high)
            end = stop.end() if stop else text.rfind(" ", low, high) + 1 or high
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def passages(identifier: str, source: str, document: Document) -> Iterator[Passage]:
    if document.imported is None:
        for start, text in cut_text(document.text):
            yield Passage(PassageKey(identifier, start, source), text)
        return
    start = 0
    for group in in_shards(document.imported, lambda sentence: len(" ".join(sentence.tokens))):
        text = BREAK.join(" ".join(sentence.tokens) for sentence in group)
        yield Passage(PassageKey(identifier, start, source), text, group)
        start += len(text) + len(BREAK)


def in_shards(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    shard: list[T] = []
    total = 0
    for item in items:
        shard.append(item)
        total += size(item)
        if total >= SHARD_SIZE // 2:
            yield shard
            shard, total = [], 0
    if shard:
        yield shard


def locate_sentences(text: str, imported: list[Sentence] | None) -> Iterator[tuple[int, str, list[str]]]:
    """Each sentence's offset, text and tokens."""
    start = 0
    for index, paragraph in enumerate(text.split(BREAK)):
        if imported is None:
            for first, last, tokens in split_sentences(paragraph):
                yield start + first, paragraph[first:last], tokens
        else:
            yield start, paragraph, imported[index].tokens
        start += len(paragraph) + len(BREAK)


def label_shard(shard: list[Passage], labeller: Labeller) -> bytes:
    located = [
        (passage, index, *place)
        for passage in shard
        for index, place in enumerate(locate_sentences(passage.text, passage.imported))
    ]
    left_out: Counter[str] = Counter()
    rows = []
    labelled = labeller.label(tokens for *_, tokens in located)
    for (passage, index, offset, text, _), sentence in zip(located, labelled, strict=True):
        if passage.imported is not None:
            merge_frames(sentence, passage.imported[index])
        document, start = passage.key.document, passage.key.start + offset
        # Ids follow from the text alone, so that a node keeps its id from build to build.
        own = (int(document[:16], 16) + start) & _ID_BITS
        reducer = Reducer(sentence, left_out)
        frames = [
            (
                (own + number) & _ID_BITS,
                own,
                document,
                frame.predicate,
                frame.lemma,
                frame.negated,
                reducer.reduce(frame),
            )
            for number, frame in enumerate(sentence.frames)
        ]
        left_out["sentences with no verb"] += not frames
        imported = passage.imported is not None
        rows.append(
            (
                own,
                document,
                start,
                text,
                imported,
                sentence.tokens,
                sentence.xpos,
                sentence.heads,
                sentence.deps,
                frames,
            )
        )
    table = pa.Table.from_struct_array(pa.array(rows, pa.struct(list(SHARD))))
    return encode_shard(table, LABELLER, [passage.key for passage in shard], left_out)
