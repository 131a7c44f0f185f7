"""A worked example for any knowledge base, so that no page opens empty."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from afford import KnowledgeBase, UnknownWord
from afford.dashboard.wording import verb_of

_PAIRS = [("doctor", "patient"), ("shop", "tea"), ("cat", "mouse"), ("pilot", "plane"), ("chef", "onion")]
_OPEN_KINDS = ("noun", "name")


@dataclass(frozen=True)
class Examples:
    pairs: list[tuple[str, str]]  # each meshes; there is always one, though it may be blank
    word: str
    similar: str
    verb: str


def examples(kb: KnowledgeBase) -> Examples:
    return _examples(kb, kb.info().build)


@lru_cache(maxsize=8)
def _examples(kb: KnowledgeBase, build: str) -> Examples:
    common = [row.word for row in kb.words(6, kinds=_OPEN_KINDS)]
    pairs = [pair for pair in _PAIRS if _meshes(kb, *pair)]
    pairs = pairs or [(one, other) for one in common for other in common if one != other and _meshes(kb, one, other)]
    pairs = pairs[: len(_PAIRS)] or [((common or [""])[0], (common or [""])[-1])]
    word = _first_seen(kb, "horse", *pairs[0], *common)
    if not word:
        return Examples(pairs, "", "", "")
    similar = next((row.word for row in kb.similar(word, 1)), word)
    return Examples(pairs, word, similar, next((verb_of(row.role) for row in kb.roles(word, 1)), ""))


def _meshes(kb: KnowledgeBase, first: str, second: str) -> bool:
    return all(_first_seen(kb, word) for word in (first, second)) and bool(kb.mesh(first, second, 1))


def _first_seen(kb: KnowledgeBase, *words: str) -> str:
    for word in words:
        with suppress(UnknownWord):
            if not kb.inferred(word):
                return word
    return ""
