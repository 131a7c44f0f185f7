"""From the labeller's tokens back to characters of the text as it was given."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from afford.ingest.paragraphs import one_line
from afford.store.records import Sentence

_CHUNK = re.compile(r"\S+")
# A terminal colour, or a character with its accents: the pieces that cleaning drops or joins.
_CLUSTER = re.compile("\x1b\\[[0-9;]{0,20}m|.[\u0300-\u036f]*")


def _pieces(text: str) -> Iterator[tuple[int, int, int]]:
    """Runs of the text: where each starts and ends, and how many characters it has once cleaned."""
    for chunk in _CHUNK.finditer(text):
        word, (start, end) = chunk[0], chunk.span()
        if (word.isascii() and word.isprintable()) or (clean := one_line(word)) == word:
            yield start, end, end - start
            continue
        clusters = [(start + m.start(), start + m.end(), len(one_line(m[0]))) for m in _CLUSTER.finditer(word)]
        if sum(length for *_, length in clusters) != len(clean):
            clusters = [(start, end, len(clean))]
        yield from (cluster for cluster in clusters if cluster[2])


class Offsets:
    """Tokens are cut from a cleaned copy of the text, and between them hold all its characters but the spaces."""

    def __init__(self, text: str, sentences: Sequence[Sentence]) -> None:
        self.text = text
        self.tokens = [token for sentence in sentences for token in sentence.tokens]
        self._before_token = [0, *accumulate(map(len, self.tokens))]
        self._pieces = list(_pieces(text))
        self._before_piece = [0, *accumulate(length for *_, length in self._pieces)][:-1]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The characters of the tokens from `start` up to `end`."""
        return self._character(self._before_token[start])[0], self._character(self._before_token[end] - 1)[1]

    def _character(self, number: int) -> tuple[int, int]:
        piece = bisect_right(self._before_piece, number) - 1
        start, end, length = self._pieces[piece]
        if length != end - start:
            return start, end
        place = start + number - self._before_piece[piece]
        return place, place + 1
