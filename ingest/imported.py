"""Frames from another labeller: ours supplies only the parse that their format lacks."""

from __future__ import annotations

from afford.ingest.paragraphs import BREAK, one_line
from afford.ingest.predicates import describe_predicates
from afford.store.records import Argument, Document, Frame, Sentence

UNKNOWN_HEAD = -1


def imported_document(sentences: list[Sentence], title: str) -> Document:
    """Its text has a paragraph for each sentence."""
    sentences = [sentence for sentence in sentences if sentence.tokens]
    for sentence in sentences:
        sentence.tokens = [one_line(token) or "_" for token in sentence.tokens]
        sentence.frames = list({frame.predicate: frame for frame in sentence.frames}.values())
    return Document(BREAK.join(" ".join(sentence.tokens) for sentence in sentences), title, imported=sentences)


def merge_frames(ours: Sentence, theirs: Sentence) -> None:
    if theirs.xpos:
        ours.xpos, ours.heads, ours.deps = theirs.xpos, theirs.heads, theirs.deps
    ours.frames = [
        Frame(frame.predicate, "", [_with_head(ours, argument) for argument in frame.args]) for frame in theirs.frames
    ]
    describe_predicates(ours)


def _with_head(sentence: Sentence, argument: Argument) -> Argument:
    if argument.head != UNKNOWN_HEAD:
        return argument
    span = range(argument.start, argument.end)

    def rank(index: int) -> tuple[bool, bool, int]:
        minor = sentence.deps[index] in ("punct", "case", "det", "mark", "cc", "aux", "cop")
        return minor, sentence.heads[index] in span, index

    return Argument(argument.label, min(span, key=rank), argument.start, argument.end)
