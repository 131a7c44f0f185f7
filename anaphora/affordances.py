"""What a graph knows of nouns, in a form that does not depend on the scale of its weights."""

from __future__ import annotations

import threading
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

_SCHEMA_ROLES = 32
_REMEMBERED = 20_000  # words, at 8 bytes a role


class Rows(Protocol):
    @property
    def words(self) -> list[str]: ...
    @property
    def roles(self) -> list[str]: ...
    @property
    def weights(self) -> csr_array: ...


class Affordance:
    """One word's roles."""

    __slots__ = ("_fits", "_names", "_numbers", "_roles", "_scenes")

    def __init__(self, roles: array[int], fits: array[float], numbers: dict[str, int], names: list[str]) -> None:
        self._roles, self._fits, self._numbers, self._names = roles, fits, numbers, names
        self._scenes: dict[str, tuple[str, float]] | None = None

    def fit(self, role: str) -> float:
        """log(1 + the role's weight over the word's median weight)"""
        number = self._numbers.get(role, -1)
        place = bisect_left(self._roles, number)
        return self._fits[place] if place < len(self._roles) and self._roles[place] == number else 0.0

    @property
    def scenes(self) -> dict[str, tuple[str, float]]:
        """The verbs that the word most belongs with, each with the word's role in it and a strength of 0..1."""
        if self._scenes is None:
            fits = np.frombuffer(self._fits, np.float32)
            best = sorted(
                (self._fits[place], self._names[self._roles[place]])
                for place in np.flatnonzero(fits >= np.sort(fits)[-_SCHEMA_ROLES:][0]).tolist()
            )[-_SCHEMA_ROLES:]
            self._scenes = {role.partition("|")[0]: (role, fit / best[-1][0]) for fit, role in best}
        return self._scenes

    def slot_for(self, other: Affordance) -> tuple[float, str]:
        """How strongly this word's schema expects the other, and the role that the other would fill."""
        mine, theirs = self.scenes, other.scenes
        best = 0.0, ""
        for verb in mine.keys() & theirs.keys():
            (own_role, own), (role, strength) = mine[verb], theirs[verb]
            if role != own_role:
                best = max(best, (own * strength, role))
        return best


Graph = Callable[[Iterable[str]], dict[str, Affordance]]


class Affordances:
    """Asks the graph about each word once."""

    def __init__(self) -> None:
        self._words: dict[str, Affordance | None] = {}
        self._numbers: dict[str, int] = {}
        self._names: list[str] = []
        self._lock = threading.Lock()

    def of(self, words: Iterable[str], ask: Callable[[list[str]], Rows]) -> dict[str, Affordance]:
        """Of those words that the graph holds."""
        wanted = set(words)
        with self._lock:
            if len(self._words) > _REMEMBERED:
                self._words = {}
            if missing := sorted(wanted - self._words.keys()):
                self._remember(ask(missing))
            return {word: known for word in wanted if (known := self._words[word])}

    def _remember(self, rows: Rows) -> None:
        for role in rows.roles:
            if role not in self._numbers:
                self._numbers[role] = len(self._names)
                self._names.append(role)
        numbers = np.fromiter(map(self._numbers.__getitem__, rows.roles), np.int32)
        table = csr_array(rows.weights)
        bounds = table.indptr.tolist()
        for word, start, end in zip(rows.words, bounds, bounds[1:], strict=False):
            self._words[word] = None
            if start < end:
                roles, weights = numbers[table.indices[start:end]], table.data[start:end]
                order, middle = roles.argsort(), len(weights) // 2
                fits = np.log1p(weights[order] / np.partition(weights, middle)[middle]).astype(np.float32)
                columns = array("i", roles[order].tobytes()), array("f", fits.tobytes())
                self._words[word] = Affordance(*columns, self._numbers, self._names)
