"""Labelled sentences as one run of tokens, with the parse as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from afford.anaphora.units import Indexes
from afford.store.records import Sentence

DEEPEST = 8
SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj")


class Case(NamedTuple):
    """One argument of one verb."""

    predicate: int
    filler: int
    lemma: str
    label: str

    @property
    def role(self) -> str:
        return f"{self.lemma}|{self.label}"


class Passage:
    """Indexes count tokens from the passage's start. A root is its own head."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.tokens = list(chain.from_iterable(sentence.tokens for sentence in sentences))
        self.words = list(map(str.lower, self.tokens))
        self.tags = list(chain.from_iterable(sentence.xpos for sentence in sentences))
        self.deps = list(chain.from_iterable(sentence.deps for sentence in sentences))
        lengths = np.array([len(sentence.tokens) for sentence in sentences], np.intp)
        self.ends: Indexes = lengths.cumsum()
        self.starts: Indexes = self.ends - lengths
        self.sentence: Indexes = np.arange(len(lengths)).repeat(lengths)
        local = np.fromiter(chain.from_iterable(sentence.heads for sentence in sentences), np.intp)
        ancestors = [np.arange(len(local))]
        ancestors.append(np.where(local < 0, ancestors[0], local + self.starts[self.sentence]))
        while len(ancestors) <= DEEPEST:
            ancestors.append(ancestors[1][ancestors[-1]])
        self.ancestors: Indexes = np.array(ancestors).T.copy()  # each token, its head, its head's head, ...
        self.heads: list[int] = ancestors[1].tolist()
        self.children: list[list[int]] = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if token != head:
                self.children[head].append(token)
        self.cases = [
            Case(start + frame.predicate, start + argument.head, frame.lemma, argument.label)
            for start, sentence in zip(self.starts.tolist(), sentences, strict=True)
            for frame in sentence.frames
            for argument in frame.args
        ]

    @cached_property
    def clauses(self) -> tuple[Indexes, Indexes]:
        """The head of the clause around each token, and each clause head's subject (-1 if it has none).

        A clause with no subject of its own borrows one: "Ann, who left", "Ann came and left", "Bo told Ann to leave".
        """
        deps, subjects = np.array(self.deps), np.full(len(self), -1)
        tokens, heads = self.ancestors[:, 0], self.ancestors[:, 1]
        objects = subjects.copy()
        for found, wanted in ((subjects, SUBJECTS), (objects, ("obj", "iobj"))):
            own = np.flatnonzero(np.isin(deps, wanted))
            found[heads[own]] = own
        is_clause = np.array([tag[0] == "V" for tag in self.tags], bool) | (subjects >= 0) | (heads == tokens)
        is_relative = np.array([tag[0] == "W" for tag in self.tags] + [True], bool)[subjects]
        subjects = np.where(is_clause & is_relative & np.isin(deps, ("acl", "acl:relcl")), heads, subjects)
        subjects = np.where((subjects < 0) & (deps == "xcomp"), objects[heads], subjects)
        borrows = is_clause & np.isin(deps, ("conj", "xcomp", "advcl", "parataxis"))
        for _ in range(3):
            subjects = np.where(borrows & (subjects < 0), subjects[heads], subjects)
        above = self.ancestors[:, 1:]
        return above[tokens, is_clause[above].argmax(1)], subjects

    def __len__(self) -> int:
        return len(self.tokens)

    def dependents(self, token: int, *deps: str) -> list[int]:
        return [child for child in self.children[token] if self.deps[child] in deps]
