"""WordNet's Morphy lemmas, chosen by tag. Suffix rules do the regular cases, and a table corrects them."""

from __future__ import annotations

import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from afford.ingest.pieces import plain

_CLITICS = {"'s": "be", "'m": "be", "'re": "be", "ai": "be", "'ve": "have", "'d": "have"}
_PRESENT_OF_BE = ("am", "are", "were")
_SILENT_E = re.compile(r"(?:[vcuz]|[^aeiou]l|[^s]s|[^n]g|[^aeiou][aiou][tdkmnrbp])(?<!ll)$")


@cache
def _lexicon() -> dict[str, Any]:
    table: dict[str, Any] = json.loads((Path(__file__).parent / "data" / "lexicon.json").read_bytes())
    return table


@cache
def word_list(name: str) -> frozenset[str]:
    """WordNet's common "nouns", or the "brown" corpus's verbs."""
    return frozenset(_lexicon()[name].split())


def strip_plural(word: str) -> str:
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "sses", "xes", "zzes")) else word[:-1]


def strip_tense(word: str) -> str:
    if word.endswith("ied"):
        return word[:-3] + "y"
    stem = word.removesuffix("ed") if word.endswith("ed") else word.removesuffix("ing")
    if stem == word or len(stem) < 2:
        return strip_plural(word)
    if stem[-1] == stem[-2] and stem[-1] in "bdgmnprt":
        return stem[:-1]
    return stem + "e" if _SILENT_E.search(stem) else stem


@lru_cache(maxsize=100_000)
def noun_lemma(word: str, tag: str = "NNS") -> str:
    lower = plain(word).lower()
    lemma: str = _lexicon()["plurals"].get(lower) or strip_plural(lower)
    # A singular tag on a known plural is the tagger's slip; on an unknown word (kubernetes) it is believed.
    return lemma if tag == "NNS" or lemma in word_list("nouns") else lower


@lru_cache(maxsize=100_000)
def verb_lemma(word: str, tag: str) -> str:
    lower = plain(word).lower()
    if lower in _CLITICS:
        return _CLITICS[lower]
    looks_bare = not lower.endswith(("s", "ed", "ing")) or lower in word_list("brown")
    if tag in ("VB", "VBP") and looks_bare and lower not in _PRESENT_OF_BE:
        return lower
    lemma: str = _lexicon()["tenses"].get(lower) or strip_tense(lower)
    return lemma
