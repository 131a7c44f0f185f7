"""GAP, GUM and DPR as labelled texts, and how an answer to each is marked."""

from __future__ import annotations

import csv
import json
import lzma
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import afford
from afford.anaphora.document import Link
from afford.resolving_offsets import Offsets
from afford.store.records import Sentence

Span = tuple[int, int]
Resolver = Callable[[list[Sentence]], list[Link]]


@dataclass
class Question:
    """One pronoun. `right` and `wrong` hold the characters of mentions; `status` is GUM's."""

    start: int
    right: list[Span]
    wrong: list[Span] = field(default_factory=list)
    status: str = "anaphoric"


@dataclass
class Text:
    name: str
    text: str
    questions: list[Question]
    sentences: list[Sentence] = field(init=False)
    spans: list[Span] = field(init=False)  # of each token

    def __post_init__(self) -> None:
        self.sentences = afford.label(self.text, workers=1)
        offsets = Offsets(self.text, self.sentences)
        self.spans = [offsets.span(token, token + 1) for token in range(len(offsets.tokens))]

    def span(self, start: int, end: int) -> Span:
        return self.spans[start][0], self.spans[end - 1][1]


Row = tuple[Text, Question, Link | None]


def overlaps(span: Span, others: list[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _lines(data: Path, name: str) -> Iterator[str]:
    with lzma.open(data / "anaphora" / f"{name}.xz", "rt", encoding="utf-8", newline="") as file:
        yield from file


def gap(data: Path, split: str) -> Iterator[Text]:
    for row in csv.DictReader(_lines(data, f"gap-{split}.tsv"), delimiter="\t", quoting=csv.QUOTE_NONE):
        question = Question(int(row["Pronoun-offset"]), [])
        for name in "AB":
            start = int(row[f"{name}-offset"])
            side = question.right if row[f"{name}-coref"] == "TRUE" else question.wrong
            side.append((start, start + len(row[name])))
        yield Text(row["ID"], row["Text"], [question])


def gum(data: Path, split: str) -> Iterator[Text]:
    for row in map(json.loads, _lines(data, f"gum-{split}.jsonl")):
        heads: dict[int, list[Span]] = {}
        for mention in row["mentions"]:
            heads.setdefault(mention["entity"], []).append((mention["head_start"], mention["head_end"]))
        pronouns = {(pronoun["start"], pronoun["end"]) for pronoun in row["pronouns"]}
        questions = [
            Question(own["start"], [s for s in heads.get(own["entity"], []) if s not in pronouns], [], own["status"])
            for own in row["pronouns"]
            if own["status"] != "unannotated"
        ]
        yield Text(row["id"], row["text"], questions)


def dpr(data: Path, split: str) -> Iterator[Text]:
    for row in map(json.loads, _lines(data, f"dpr-{split}.jsonl")):
        starts = row["candidate_starts"]
        if row["pronoun_occurrences"] == 1 and all(start is not None and start >= 0 for start in starts):
            spans = [(start, start + len(text)) for start, text in zip(starts, row["candidates"], strict=True)]
            question = Question(row["pronoun_start"], [spans[row["label"]]], [spans[1 - row["label"]]])
            yield Text(row["id"], row["text"], [question])


def is_right(text: Text, question: Question, link: Link | None, *, head_only: bool = False) -> bool:
    """Whether the antecedent overlaps a right mention: in GUM, the head of one."""
    if not link or not link.has_antecedent:
        return False
    return overlaps(text.span(*((link.head, link.head + 1) if head_only else (link.start, link.end))), question.right)


def gap_counts(text: Text, question: Question, link: Link | None, *, exact: bool = False) -> Counter[str]:
    """GAP asks of each of two names whether it is the antecedent. Unless `exact`, any mention of the name will do."""
    chosen: list[Span] = []
    if link and link.has_antecedent:
        names = question.right + question.wrong
        chosen = [name for name in names if overlaps(text.span(link.head, link.head + 1), [name])]
        chosen = chosen or [
            name for name in names if overlaps(text.span(link.start, link.end), [name]) and link.is_name
        ]
        if not chosen and not exact and link.is_name:
            found = set(text.text[slice(*text.span(link.start, link.end))].split())
            words = [set(text.text[slice(*name)].split()) for name in names]
            chosen = [name for name, own in zip(names, words, strict=True) if own <= found or found <= own]
    true = sum(name in question.right for name in chosen)
    return Counter(true=true, chosen=len(chosen), gold=len(question.right))


def answered(texts: Iterable[Text], resolver: Resolver) -> list[Row]:
    rows = []
    for text in texts:
        links = {text.spans[link.pronoun][0]: link for link in resolver(text.sentences)}
        rows += [(text, question, links.get(question.start)) for question in text.questions]
    return rows


def gap_f1(rows: Iterable[Row], *, exact: bool = False) -> float:
    counts = sum((gap_counts(*row, exact=exact) for row in rows), Counter())
    return 200 * counts["true"] / (counts["chosen"] + counts["gold"])


def accuracy(rows: Iterable[Row], *, head_only: bool = False) -> float:
    marks = [is_right(*row, head_only=head_only) for row in rows if row[1].status == "anaphoric"]
    return 100 * sum(marks) / len(marks)


def confident_marks(rows: Iterable[Row], threshold: float) -> list[bool]:
    """Whether each answer that `build` would count is right. Any antecedent for a non-referring "it" is wrong."""
    return [is_right(*row) for row in rows if row[2] and row[2].is_confident(threshold)]
