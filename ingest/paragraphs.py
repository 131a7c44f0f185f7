"""One canonical form for a text, however it was wrapped or saved."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from afford.ingest.sentences import OPENERS

BREAK = "\n\n"
_WIDEST_WRAP = 200
# Terminal colours, control characters, soft hyphens, zero-width marks and lone surrogates carry no text.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff\ud800-\udfff]"
)
_LINE = re.compile("([^\n\r\x85\u2028\u2029]*)(?:\r\n|.|$)", re.DOTALL)
_LIST_ITEM = re.compile(r"(?:[*•▪●-]|\d{1,2}[.)]) ")
_UNFINISHED = re.compile(r"(?:,|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|as|[DM]rs?\.|Ms\.|St\.))$")
_BROKEN_WORD = re.compile(r"\w[-—]$")


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def canonical(text: str) -> str:
    """Paragraphs on one line each, with single spaces within them and `BREAK` between."""
    return BREAK.join(paragraphs(text))


def paragraphs(text: str) -> Iterator[str]:
    lines: list[str] = []
    for match in _LINE.finditer(text):
        if line := one_line(match[1]):
            lines.append(line)
        elif lines:
            yield from _unwrap(lines)
            lines = []


def _unwrap(lines: list[str]) -> Iterator[str]:
    """Join the lines that only a margin parted; headings and list items stay apart."""
    width = max(map(len, lines))
    wrapped = any(line[0].islower() for line in lines[1:])
    parts = [lines[0]]
    for line, following in pairwise(lines):
        word = following.partition(" ")[0]
        full = len(line) + len(word) >= 0.7 * width and len(line) <= _WIDEST_WRAP
        if _LIST_ITEM.match(following) and not (full and wrapped and not _LIST_ITEM.match(parts[0])):
            runs_on = False
        elif word[0].islower() or _UNFINISHED.search(line[-6:]):
            runs_on = True
        else:
            runs_on = full and (wrapped or line[-1] in ".!?" or word not in OPENERS)
        if not runs_on:
            yield "".join(parts)
            parts = []
        elif not _BROKEN_WORD.search(line[-2:]):
            parts.append(" ")
        parts.append(following)
    yield "".join(parts)
