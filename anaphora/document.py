"""Reading a whole document, in passages of bounded size."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from afford.anaphora.mentions import NAME, NOUN
from afford.anaphora.pronouns import PRONOUNS, THEY
from afford.anaphora.reading import Answer, Model, Reading
from afford.store.records import Sentence

PASSAGE = 5000  # tokens
LEAD_IN = 500  # tokens that are read again, to bring the next passage's network to the same state


class Link(NamedTuple):
    """A pronoun and its antecedent, in tokens from the document's start. With no antecedent, the rest are -1."""

    pronoun: int
    activation: float
    head: int = -1
    start: int = -1
    end: int = -1
    generic: bool = False  # the pronoun is the antecedent's kind: "a wolfhound ... they are huge"
    kind: int = -1  # of mention

    @property
    def has_antecedent(self) -> bool:
        return self.head >= 0

    @property
    def is_name(self) -> bool:
        return self.kind == NAME

    def is_confident(self, threshold: float) -> bool:
        """Sure enough to count, and of an antecedent that one head word stands for."""
        return self.kind in (NOUN, NAME) and self.activation >= threshold


def read_document(
    sentences: Sequence[Sentence], model: Model, watch: Callable[[Reading, int], None] | None = None
) -> list[Link]:
    """`watch` is given each reading to run, with the number of its tokens that are only a lead-in."""
    links = []
    starts = [0, *accumulate(len(sentence.tokens) for sentence in sentences)]
    for lead, first, last in _passages(starts):
        words = (token.lower() for sentence in sentences[first:last] for token in sentence.tokens)
        if not watch and PRONOUNS.keys().isdisjoint(words):
            continue
        reading, repeated = Reading(sentences[lead:last], model), starts[first] - starts[lead]
        if watch:
            watch(reading, repeated)
        answers = reading.answers() if watch else reading.run()
        links += [_link(answer, starts[lead]) for answer in answers if answer.pronoun.head >= repeated]
    return links


def _passages(starts: list[int]) -> Iterator[tuple[int, int, int]]:
    """The sentences at which a passage's lead-in starts, and at which it starts and ends."""
    first, count = 0, len(starts) - 1
    while starts[first] < starts[-1]:
        last = min(bisect_left(starts, starts[first] + PASSAGE), count)
        yield min(bisect_left(starts, starts[first] - LEAD_IN), max(first - 1, 0)), first, last
        first = last


def _link(answer: Answer, shift: int) -> Link:
    pronoun, found = answer.pronoun, answer.antecedent
    if not found:
        return Link(pronoun.head + shift, answer.activation)
    generic = PRONOUNS[pronoun.word].family == THEY and found.kind == NOUN and found.indefinite and not found.plural
    places = (found.head + shift, found.start + shift, found.end + shift)
    return Link(pronoun.head + shift, answer.activation, *places, generic, found.kind)
