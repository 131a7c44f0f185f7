"""The records that flow from readers to the labeller and on to the tables."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(slots=True)
class Argument:
    """Token indexes count from 0, and `end` is exclusive."""

    label: str
    head: int
    start: int
    end: int


@dataclass(slots=True)
class Frame:
    """One verb and its arguments. `lemma` includes a particle: give_up."""

    predicate: int
    lemma: str
    args: list[Argument]
    negated: bool = False


@dataclass(slots=True)
class Sentence:
    """Penn Treebank tags and a Universal Dependencies parse; a root's head is -1."""

    tokens: list[str]
    xpos: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)


@dataclass(slots=True)
class Document:
    """`imported` holds the sentences of a document that another labeller has labelled."""

    text: str
    title: str = ""
    metadata: dict[str, object] = field(default_factory=dict)
    imported: list[Sentence] | None = None
    is_sentence: bool = False  # from a field named `sentence`: `afford label` gives it one line, as AllenNLP does
