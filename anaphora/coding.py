"""Features as small whole numbers, so that a layer of hidden units is a sum of table rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from afford.anaphora.units import Indexes


class Axis(NamedTuple):
    size: int
    ordered: bool = False  # neighbouring values are alike, which fitting makes use of


class Feature(NamedTuple):
    values: NDArray[Any]
    axes: tuple[Axis, ...]

    @property
    def size(self) -> int:
        return prod(axis.size for axis in self.axes)

    def by(self, other: Feature) -> Feature:
        """Every combination of the two."""
        return Feature(self.values * other.size + other.values, self.axes + other.axes)


class Vocabulary:
    """0 is for anything not listed. Names joined by / share a number."""

    def __init__(self, names: str) -> None:
        self.numbers = {name: number for number, group in enumerate(names.split(), 1) for name in group.split("/")}
        self._axes = (Axis(len(names.split()) + 1),)

    def code(self, items: Iterable[str]) -> Indexes:
        return np.fromiter(map(self.numbers.get, items, repeat(0)), np.intp)

    def feature(self, codes: Indexes) -> Feature:
        return Feature(codes, self._axes)


def one_of(values: NDArray[Any], size: int = 2) -> Feature:
    return Feature(values, (Axis(size),))


def capped(values: NDArray[Any], size: int, *, ordered: bool = True) -> Feature:
    return Feature(np.minimum(np.maximum(values, 0), size - 1), (Axis(size, ordered),))


def stepped(values: NDArray[Any], steps: NDArray[Any]) -> Feature:
    return Feature(steps.searchsorted(values, "right"), (Axis(len(steps) + 1, True),))


def stacked(features: Sequence[Feature]) -> Indexes:
    """One column for each feature, with no number used by two."""
    sizes = np.array([feature.size for feature in features])
    rows: Indexes = np.array([feature.values for feature in features], np.intp).T + (sizes.cumsum() - sizes)
    return rows
