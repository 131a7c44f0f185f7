"""A text's frames, pronouns and focus, arranged for the eye."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from math import ceil

from afford.anaphora.results import Pronoun, Step
from afford.store.records import Sentence

FOCI = ("discourse", "actor")
_LINE = 135  # characters in a stave
_ROWS, _FAINTEST = 4, 0.1


@dataclass(frozen=True)
class Part:
    """The verb, labelled V, or one of its arguments."""

    label: str
    words: list[str]
    head: int

    @property
    def text(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True)
class Event:
    verb: str
    negated: bool
    parts: list[Part]  # in the order of the text


@dataclass(frozen=True)
class Piece:
    text: str
    chain: int | None  # the same for a thing and its pronouns
    pronoun: Pronoun | None


@dataclass(frozen=True)
class Stave:
    """A line of words, and under it each focus's strongest candidates, with an activation for each word."""

    words: list[str]
    rows: dict[str, dict[str, list[float]]]


def events(sentences: Sequence[Sentence]) -> list[Event]:
    """Auxiliaries have no arguments, and are left out."""
    found = []
    for sentence in sentences:
        for frame in (frame for frame in sentence.frames if frame.args):
            spans = [(arg.start, arg.end, arg.head, arg.label) for arg in frame.args]
            spans.append((frame.predicate, frame.predicate + 1, frame.predicate, "V"))
            parts = [Part(label, sentence.tokens[start:end], head - start) for start, end, head, label in sorted(spans)]
            found.append(Event(frame.lemma.replace("_", " "), frame.negated, parts))
    return found


def linked(text: str, pronouns: Sequence[Pronoun]) -> Iterator[Piece]:
    """All of `text`. Where mentions nest, as in "her brother", the inner one shows."""
    own = {(pronoun.start, pronoun.end): pronoun for pronoun in pronouns}
    chains: dict[tuple[int, int], int] = {}
    for span, pronoun in own.items():
        if found := pronoun.antecedent:
            chains[span] = chains.setdefault((found.start, found.end), len(set(chains.values())))
    spans = sorted({*own, *chains}, key=lambda span: span[1] - span[0])
    for start, end in pairwise(sorted({0, len(text), *(edge for span in spans for edge in span)})):
        inner = next((span for span in spans if span[0] <= start and end <= span[1]), (0, 0))
        yield Piece(text[start:end], chains.get(inner), own.get(inner))


def staves(steps: Sequence[Step]) -> Iterator[Stave]:
    """Of about equal length."""
    ends = list(accumulate(min(len(step.word), 14) + 2 for step in steps))
    count = ceil(max(ends, default=0) / _LINE)
    for _, group in groupby(zip(ends, steps, strict=True), lambda pair: (pair[0] - 1) * count // ends[-1]):
        own = [step for _, step in group]
        yield Stave([step.word for step in own], {kind: _strongest([getattr(s, kind) for s in own]) for kind in FOCI})


def _strongest(activations: list[dict[str, float]]) -> dict[str, list[float]]:
    """In the order in which they arise."""
    names = dict.fromkeys(name for step in activations for name, level in step.items() if level >= _FAINTEST)
    rows = {name: [step.get(name, 0) for step in activations] for name in names}
    kept = sorted(rows, key=lambda name: -max(rows[name]))[:_ROWS]
    return {name: row for name, row in rows.items() if name in kept}
