"""The source sentences behind one count."""

from __future__ import annotations

from dataclasses import dataclass

from afford import KnowledgeBase
from afford.dashboard.visit import Takeaway, takeaway
from afford.queries.results import Example

_SHOWN = 10


@dataclass(frozen=True)
class Sentences:
    word: str
    role: str
    usual: str
    examples: list[Example]
    takeaway: Takeaway


def has_sentences(kb: KnowledgeBase) -> bool:
    return bool(kb.info().settings["evidence"])


def sentences(kb: KnowledgeBase, word: str, role: str, usual: str, phrase: str = "") -> Sentences:
    """A `phrase`, such as "cut with", keeps to one preposition."""
    with kb.recording() as asked:
        found = kb.examples(word, phrase or role, _SHOWN)
    records = [{"sentence": example.sentence, "title": example.title} for example in found]  # `source` is a path
    return Sentences(word, role, usual, found, takeaway("sentences", records, asked, "examples"))
