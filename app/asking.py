"""One question's view of a graph: runs the catalogue, and turns what users type into the graph's own names."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from afford import queries
from afford.graph_schema.schema import Graph, with_prefix
from afford.ingest.lemmas import noun_lemma, verb_lemma
from afford.ingest.pieces import plain
from afford.queries.results import Statement
from afford.store.errors import AffordError, UnknownWord

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")
_ALL = 2**31 - 1
FEW = 200  # past this many items, it is quicker to fetch everything than to name each
RECORDED: ContextVar[list[Statement]] = ContextVar("recorded")


class Word(NamedTuple):
    text: str
    kind: str
    uses: int


class Roles(NamedTuple):
    """The roles that `sell|ARG1`, `sell object` or `cut with` stands for."""

    names: list[str]
    preposition: str


def limit(top: int | None) -> int:
    if top is not None and (not isinstance(top, int) or top < 1):
        raise AffordError(f"`top` is a whole number above 0, not {top!r}.")
    return min(top or _ALL, _ALL)


def argument_label(label: str) -> str:
    """arg0, A0 and 0 are all ARG0; loc and AM-LOC are ARGM-LOC."""
    match = re.fullmatch(r"(?:ARG|A)?([0-6])|(?:ARGM-|AM-)?(?!ARG)([A-Z]{3})", label.strip().upper())
    if not match:
        raise AffordError(f"{label!r} is not a PropBank role. Use ARG0 to ARG5, or a modifier such as ARGM-LOC.")
    return f"ARG{match[1]}" if match[1] else f"ARGM-{match[2]}"


def _tidy(text: str) -> str:
    if not isinstance(text, str):
        raise AffordError(f"A word is a str, not {type(text).__name__}.")
    return " ".join(plain(text[:200].encode(errors="replace").decode()).split())


def _near(text: str, options: Iterable[str]) -> list[str]:
    """Close spellings; among equally close ones, the commonest."""
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(b=text.lower())
    scores = {}
    for option in options:
        matcher.set_seq1(option.lower())
        if matcher.quick_ratio() >= 0.65 and matcher.ratio() >= 0.6:
            scores[option] = round(matcher.ratio() + matcher.quick_ratio(), 1)
    return sorted(scores, key=lambda option: -scores[option])[:5]


class Asking:
    def __init__(self, graph: Graph, about: str) -> None:
        self.graph = graph
        self.about: dict[str, Any] = json.loads(about)
        self.has_evidence: bool = self.about["settings"]["evidence"]
        self._kept: dict[object, Any] = {}
        self._noted: set[str] = set()

    def once(self, work: Callable[[Asking], T]) -> T:
        """What `work` gave the first time for this build."""
        if work not in self._kept:
            self._kept[work] = work(self)
        return cast(T, self._kept[work])

    def rows(self, question: str, **parameters: object) -> list[dict[str, Any]]:
        return self.graph.look_up(self._cypher(question, parameters), parameters)

    def table(self, question: str, **parameters: object) -> pa.Table:
        return self.graph.table(self._cypher(question, parameters), parameters)

    def _cypher(self, question: str, parameters: dict[str, object]) -> str:
        cypher = with_prefix(queries.text(question), self.graph.prefix)
        RECORDED.get([]).append(Statement(question, cypher, parameters))
        return cypher

    def word(self, typed: str) -> Word:
        found = self._word(typed)
        if not found.uses:
            self._note_inferred(found)
        return found

    def _note_inferred(self, word: Word) -> None:
        import logging

        if word.text not in self._noted:
            self._noted.add(word.text)
            logging.getLogger("afford").warning(
                "%r was not seen in the corpus, so its roles are inferred from words with similar vectors.", word.text
            )

    def _word(self, typed: str) -> Word:
        text = _tidy(typed)
        lower = text.lower()
        exact = self._find(text)
        if exact and text == lower:
            return exact
        lemma = noun_lemma(text)
        # "Shops" is the plural of a common word before it is a rare name.
        if exact and not (lemma != lower and (common := self._find(lemma)) and common.uses > 10 * exact.uses):
            return exact
        for spelling in dict.fromkeys((lower, lemma, text.title(), text.upper())):
            if spelling != text and (found := self._find(spelling)):
                return found
        shape = {"first": lower[:1], "last": lower[-1:], "length": len(text)}
        raise UnknownWord(typed, self._suggestions(text, "near_words", **shape))

    def _suggestions(self, text: str, question: str, **parameters: object) -> list[str]:
        options = self.rows(question, **parameters) if text else []
        return _near(text, (row["text"] for row in options))

    def _find(self, text: str) -> Word | None:
        return next((Word(*row.values()) for row in self.rows("word", word=text)), None)

    def prepositions(self, word: str, roles: list[str]) -> list[dict[str, Any]]:
        """Those of at least these roles."""
        return self.rows("prepositions", word=word, roles=roles[:FEW], everything=len(roles) > FEW) if roles else []

    def worded(self, word: str, edges: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Adds to each edge the word's own preposition if it has one (cut *with* a knife), and its resolved count."""
        seen = self.prepositions(word, [edge["role"] for edge in edges if edge["count"]])
        own = {row["role"]: row["preposition"] for row in seen if row["usual"]}
        resolves = self.about["settings"].get("resolve_pronouns")
        resolved = {row["role"]: row["count"] for row in self.rows("resolved", word=word)} if resolves else {}
        return [
            edge | {"usual": own.get(edge["role"], edge["usual"]), "resolved": resolved.get(edge["role"], 0)}
            for edge in edges
        ]

    def verb(self, typed: str) -> tuple[str, list[dict[str, Any]]]:
        """Its lemma and its roles."""
        if found := self._find_verb(typed):
            return found
        raise UnknownWord(typed, self._suggestions(_tidy(typed), "verbs"))

    def event(self, subject: str, verb: str, obj: str | None) -> tuple[str, str, str | None]:
        return self.word(subject).text, self.verb(verb)[0], None if obj is None else self.word(obj).text

    def _find_verb(self, typed: str) -> tuple[str, list[dict[str, Any]]] | None:
        stem, gap, particle = _tidy(typed).lower().replace(" ", "_").partition("_")
        for lemma in dict.fromkeys((stem + gap + particle, verb_lemma(stem, "VBD") + gap + particle)):
            if roles := self._roles_of(lemma):
                return lemma, roles
        return None

    def _roles_of(self, lemma: str) -> list[dict[str, Any]]:
        return self.rows("verb_roles", verb=lemma)

    def roles(self, typed: str) -> Roles:
        verb, bar, label = _tidy(typed).rpartition("|")
        if bar:
            lemma, known = self.verb(verb)
            names = [role["role"] for role in known]
            if (name := f"{lemma}|{argument_label(label)}") not in names:
                raise UnknownWord(typed, names[:5])
            return Roles([name], "")
        words = label.lower().split(" ")
        if len(words) < 2:
            raise AffordError(f"{typed!r} is not a role. Write one as 'sell|ARG1', 'sell object' or 'cut with'.")
        # The verb may have a particle (give up on), and the preposition two words (come out of).
        split = 2 if len(words) > 2 and self._find_verb(" ".join(words[:2])) else 1
        _, known = self.verb(" ".join(words[:split]))
        rest = " ".join(words[split:])
        if rest not in ("subject", "object"):
            return Roles([role["role"] for role in known], rest)
        if not (usual := [role["role"] for role in known if role["usual"] == rest]):
            raise UnknownWord(typed, [role["role"] for role in known[:5]])
        return Roles(usual[:1], "")
