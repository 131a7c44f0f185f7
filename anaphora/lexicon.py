"""What is known of a word before any text is read: its WordNet senses, and the pronouns that stand for it."""

from __future__ import annotations

import gzip
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parent / "data"
SUFFIX = 2  # letters by which an unknown name is judged
GIVEN = "g"  # marks a given name
Shares = tuple[float, ...]  # of he, she, it and they


class Sense(NamedTuple):
    name: str  # meeting.n.01
    category: str  # WordNet's lexicographer file: person, artifact, ...
    share: float
    kinds: tuple[str, ...]  # its hypernyms' words, nearest first

    @property
    def is_animate(self) -> bool:
        return self.category in ("person", "animal") or self.name in ("person.n.01", "animal.n.01")


def _lines(name: str) -> list[str]:
    return gzip.decompress((DATA / f"{name}.tsv.gz").read_bytes()).decode().split("\n")


@cache
def _table(name: str) -> dict[str, str]:
    cells = "\t".join(_lines(name)).split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=True))


@cache
def _synsets() -> list[str]:
    return _lines("synsets")


@lru_cache(maxsize=50_000)
def senses(noun: str) -> tuple[Sense, ...]:
    """Up to three, commonest first."""
    found = []
    for entry in _table("senses").get(noun, "").split():
        row, share = entry.split(":")
        name, category, parent = _synsets()[int(row)].split("\t")
        kinds = []
        while parent != "-1":
            above, _, parent = _synsets()[int(parent)].split("\t")
            kinds.append(above.partition(".n.")[0].rpartition("_")[2])
        found.append(Sense(name, category, float(share), tuple(kinds)))
    return tuple(found)


@lru_cache(maxsize=50_000)
def pronoun_shares(word: str) -> Shares | None:
    """For a noun in lower case, a name in title case, or a name's ending after a hyphen."""
    digits = _table("genders").get(word)
    return None if digits is None else tuple(((int(digit) + 0.5) / 10) ** 2 for digit in digits[:4])


def is_given_name(word: str) -> bool:
    return _table("genders").get(word, "").endswith(GIVEN)
