"""Find a word's or a verb's forms in a source sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from afford.ingest.lemmas import noun_lemma, verb_lemma

_AROUND = 300  # characters kept on each side of the first mark


def marked(sentence: str, words: Mapping[str, str], verb: str) -> Iterator[tuple[str, str]]:
    """The sentence in pieces, each with its word's class, "verb", or nothing. `words` gives each word's class."""
    wanted = {part: kind for word, kind in words.items() for part in re.findall(r"\w+", word.lower())}
    stem = verb.split(" ")[0]

    def kind_of(piece: str) -> str:
        if found := wanted.get(piece.lower()) or wanted.get(noun_lemma(piece)):
            return found
        return "verb" if stem in (piece.lower(), verb_lemma(piece, "VBD")) else ""

    pieces = [(match.start(), match[0], kind_of(match[0])) for match in re.finditer(r"\w{1,60}|\W{1,60}", sentence)]
    centre = next((start for start, _, kind in pieces if kind), 0)
    kept = [piece for piece in pieces if abs(piece[0] - centre) <= _AROUND]
    if kept and kept[0] != pieces[0]:
        yield "… ", ""
    yield from ((text, kind) for _, text, kind in kept)
    if kept and kept[-1] != pieces[-1]:
        yield " …", ""
