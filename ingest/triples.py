"""From an argument to the words that fill its role, and how the sentence expresses that role."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from afford.ingest.lemmas import noun_lemma
from afford.ingest.pieces import plain
from afford.store.records import Argument, Frame, Sentence

LONGEST_WORD = 100
_COUNTED = re.compile(r"ARG(?:[0-6]|M-(?!LVB|PRR)[A-Z]{3})")
_WORD = re.compile(r"[^\W_][\w\u0300-\u036f .,:'&/-]*")
_MODIFIERS = frozenset("det det:predet amod compound flat nummod nmod:poss nmod:desc".split())
_PRONOUNS = frozenset(
    "someone somebody something anyone anybody anything everyone everybody everything nobody nothing none one "
    "other others".split()
)
_KINDS = {"NN": "noun", "NNS": "noun", "NNP": "name", "NNPS": "name", "CD": "number"} | dict.fromkeys(
    ("PRP", "PRP$", "WP", "WP$", "WDT", "DT", "PDT", "EX"), "pronoun"
)
_SUBJECT_FORMS = {"me": "i", "him": "he", "her": "she", "us": "we", "them": "they", "whom": "who"}
# "A lot of wine" is only about wine, while "a glass of wine" is about both.
_AMOUNTS = frozenset(
    "lot plenty number amount quantity deal couple kind sort type variety majority rest half dozen hundred thousand "
    "million percent % bit many much most more few several none one both all some any each".split()
)
_PORTIONS = frozenset(
    "glass cup mug bottle bowl plate dish pot jug jar can tin box bag sack basket bucket barrel packet pack spoonful "
    "mouthful handful piece slice loaf lump bar sheet drop sip bite pinch pair bunch pile heap group herd flock "
    "crowd series set pint litre liter gallon ounce pound gram kilogram ton tonne".split()
)


class Filler(NamedTuple):
    word: str
    kind: str  # noun, name, pronoun, number or other


class Reduced(NamedTuple):
    """An argument as the frames table stores it."""

    label: str
    head: int
    start: int
    end: int
    preposition: str
    position: str  # subject, sole (the subject of an intransitive), object, or empty
    phrase: list[Filler]  # the head noun phrase, in lower case
    fillers: list[Filler]


def _is_word(text: str) -> bool:
    return len(text) <= LONGEST_WORD and bool(_WORD.fullmatch(text)) and "://" not in text


class Reducer:
    """Reduces the arguments of one sentence, counting what it leaves out in `left_out`."""

    def __init__(self, sentence: Sentence, left_out: Counter[str]) -> None:
        self._tokens, self._tags, self._deps = sentence.tokens, sentence.xpos, sentence.deps
        self._heads = sentence.heads
        self._left_out = left_out
        self._children: list[list[int]] = [[] for _ in range(len(sentence.tokens) + 1)]
        for index, head in enumerate(sentence.heads):
            self._children[head].append(index)

    def reduce(self, frame: Frame) -> list[Reduced]:
        reduced = []
        voice = self._voice(frame)
        is_verb = _is_word(frame.lemma)
        self._left_out["verbs that are not words"] += not is_verb
        for argument in frame.args:
            label, head, start, end = argument.label, argument.head, argument.start, argument.end
            if not is_verb or not _COUNTED.fullmatch(label):
                reduced.append(Reduced(label, head, start, end, "", "", [], []))
                continue
            preposition = self._preposition(argument)
            noun, span = self._antecedent(frame, argument)
            phrase, fillers = [], []
            if preposition in ("without", "instead of", "rather than"):
                self._left_out["negated arguments"] += 1
            else:
                phrase = self._phrase(noun, span)
                fillers = self._fillers(noun, span)
            position = self._position(frame, argument, preposition, voice)
            reduced.append(Reduced(label, head, start, end, "" if position else preposition, position, phrase, fillers))
        return reduced

    def word_at(self, head: int) -> Filler | None:
        """The word that the phrase with this head would count as."""
        return next(iter(self._fillers(head, range(len(self._tokens)))), None)

    def _voice(self, frame: Frame) -> str:
        verb = frame.predicate
        deps = [self._deps[child] for child in self._children[verb]]
        if "aux:pass" in deps or "obl:agent" in deps:
            return "passive"
        if self._tags[verb] == "VBN" and "aux" not in deps and "obj" not in deps:
            siblings = self._children[self._heads[verb]] if self._deps[verb] == "conj" else []
            if not any(self._deps[sibling] == "aux" for sibling in siblings) or any(
                self._deps[sibling] == "aux:pass" for sibling in siblings
            ):
                return "passive"
        before = sum(argument.head < verb and argument.label[3:].isdigit() for argument in frame.args)
        return "transitive" if "obj" in deps or "ccomp" in deps or before > 1 else "intransitive"

    def _preposition(self, argument: Argument) -> str:
        for child in self._children[argument.head]:
            if self._deps[child] == "case" and argument.start <= child < argument.head:
                fixed = [part for part in self._children[child] if self._deps[part] == "fixed"]
                words = " ".join([self._tokens[part] for part in (child, *fixed)]).lower()
                return words if words[0].isalpha() and len(words) < 30 else ""
        return ""

    def _position(self, frame: Frame, argument: Argument, preposition: str, voice: str) -> str:
        """The argument's place in the active form of its clause."""
        if argument.label[3] == "M":
            return ""
        if voice == "passive":
            return "subject" if preposition == "by" else "" if preposition else "object"
        if preposition:
            return ""
        if argument.head > frame.predicate and self._deps[argument.head] != "nsubj":
            return "object"
        # Of two arguments before the verb (the tea that she sold), the nearer is the subject.
        if any(argument.head < other.head < frame.predicate and other.label[3:].isdigit() for other in frame.args):
            return "object"
        return "subject" if voice == "transitive" else "sole"

    def _antecedent(self, frame: Frame, argument: Argument) -> tuple[int, range]:
        """The argument's head and extent; for a relative pronoun, those of the noun it stands for."""
        noun = self._heads[frame.predicate]
        if self._tags[argument.head] in ("WDT", "WP") and self._deps[frame.predicate] == "acl:relcl" and noun >= 0:
            return noun, range(argument.start)
        return argument.head, range(argument.start, argument.end)

    def _phrase(self, head: int, span: range) -> list[Filler]:
        """The paper's head noun phrase: the head and what modifies it from the left."""
        first = head
        while True:
            left = next((child for child in self._children[first] if self._deps[child] in _MODIFIERS), first)
            if not span.start <= left < first:
                break
            first = left
        last = head
        while last + 1 in span and self._deps[last + 1] == "flat":
            last += 1
        return [
            Filler(word.lower(), _KINDS.get(tag, "other"))
            for word, tag in zip(self._tokens[first : last + 1], self._tags[first : last + 1], strict=True)
            if word[0].isalnum() and len(word) <= LONGEST_WORD
        ]

    def _fillers(self, head: int, span: range) -> list[Filler]:
        fillers = []
        for index in self._filler_tokens(head, span):
            token, tag = self._tokens[index], self._tags[index]
            kind = _KINDS.get(tag, "other")
            if tag[0] == "V":
                self._left_out["arguments that are clauses"] += 1
                continue
            if kind == "name":
                word = self._name(index, span)
            elif kind == "noun":
                word = noun_lemma(token, tag)
            else:
                word = plain(token).lower()
                word = _SUBJECT_FORMS.get(word, word)
            if not _is_word(word):
                self._left_out["arguments that are not words"] += 1
            elif (filler := Filler(word, "pronoun" if word in _PRONOUNS else kind)) not in fillers:
                fillers.append(filler)
        return fillers

    def _filler_tokens(self, head: int, span: range) -> Iterator[int]:
        """The head, its conjuncts, and what a portion or amount is of."""
        waiting, seen = [head], set()
        while waiting:
            index = waiting.pop()
            if index in seen:  # a predicted parse can have a cycle
                continue
            seen.add(index)
            counts = True
            for child in reversed(self._children[index]):
                if child > index and child in span:
                    if self._deps[child] == "conj" and not self._is_denied(child):
                        waiting.append(child)
                    elif self._deps[child] == "nmod" and self._tokens[index + 1].lower() == "of":
                        lemma = noun_lemma(self._tokens[index])
                        amount = lemma in _AMOUNTS or self._tags[index] == "CD"
                        if self._heads[index + 1] == child and (amount or lemma in _PORTIONS):
                            waiting.append(child)
                            counts = not amount
            if counts:
                yield index

    def _is_denied(self, conjunct: int) -> bool:
        """Tea but not coffee; tea and no coffee."""
        return any(
            self._tokens[child].lower() in ("not", "no", "never", "rather") for child in self._children[conjunct]
        )

    def _name(self, head: int, span: range) -> str:
        """The whole of a name of several words, less any title."""
        tokens, tags, deps = self._tokens, self._tags, self._deps
        first = last = head
        while first - 1 in span:
            step = 2 if tokens[first - 1] == "-" and first - 2 in span else 1
            part = first - step
            if (
                deps[part] not in ("compound", "amod")
                or not tokens[part][0].isupper()
                or not part < self._heads[part] <= head
            ):
                break
            if tags[part][:3] != "NNP" and part == 0 and tags[part] != "JJ":
                break
            first = part
        while last + 1 in span:
            step = 2 if tokens[last + 1] == "-" and last + 2 in span else 1
            if deps[last + step] != "flat":
                break
            last += step
        return plain(" ".join(tokens[first : last + 1]).replace(" - ", "-"))
