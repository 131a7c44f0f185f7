"""Building a network: units, weighted links, and pools that regulate themselves."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from afford.anaphora.units import LEAKY, Indexes, UnitType
from afford.store.errors import AffordError

NONE = -1


def indexes(values: ArrayLike) -> Indexes:
    return np.array(values, np.intp)


def ranges(starts: Indexes, ends: Indexes) -> tuple[Indexes, Indexes]:
    """Every member of each range, after the number of the range it is from."""
    lengths = np.maximum(ends - starts, 0)
    owners = np.arange(len(lengths)).repeat(lengths)
    return owners, np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[owners]


def peers(first: Indexes, second: Indexes) -> tuple[Indexes, Indexes]:
    """Every pair of places at which the two arrays hold the same number."""
    order = np.argsort(second, kind="stable")
    owners, places = ranges(second[order].searchsorted(first), second[order].searchsorted(first, "right"))
    return owners, order[places]


class Columns:
    """A table that grows by blocks of rows. A scalar stands for a whole block of that value."""

    def __init__(self, **types: type) -> None:
        self._columns: dict[str, NDArray[Any]] = {name: np.empty(256, kind) for name, kind in types.items()}
        self._size, self._room = 0, 256

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name][: self._size]

    def extend(self, count: int, **values: ArrayLike) -> None:
        end = self._size + count
        if end > self._room:
            self._room = 4 * end
            for name, column in self._columns.items():
                self._columns[name] = np.empty(self._room, column.dtype)
                self._columns[name][: self._size] = column[: self._size]
        for name, column in self._columns.items():
            column[self._size : end] = values[name]
        self._size = end

    def as_dict(self) -> dict[str, NDArray[Any]]:
        return {name: self[name] for name in self._columns}


class Network:
    """Units are numbered from 0 as they are added. Every argument may be one value, or an array of them."""

    def __init__(self) -> None:
        self.types: list[UnitType] = []
        self.units = Columns(type=np.intp, decay=float, threshold=float, pool=np.intp)
        self.links = Columns(source=np.intp, target=np.intp, weight=float, site=np.intp, gate=np.intp)
        self.pools = Columns(low=float, high=float)

    def __len__(self) -> int:
        return len(self.units)

    def add(self, count: int, kind: UnitType = LEAKY, *, decay: ArrayLike = 0.0, threshold: ArrayLike = 0.0) -> Indexes:
        """`decay` is the share of its potential that a unit loses in each iteration."""
        self.units.extend(count, type=self._number(kind), decay=decay, threshold=threshold, pool=NONE)
        return np.arange(len(self) - count, len(self))

    def link(
        self, sources: ArrayLike, targets: ArrayLike, weights: ArrayLike, *, site: str = "", gates: ArrayLike = NONE
    ) -> None:
        """A negative weight inhibits. A link with a gate is conjunctive: it carries both units' outputs' product."""
        count = np.broadcast(sources, targets, weights, gates).size
        number = self._site(targets, site) if site and count else 0
        self.links.extend(count, source=sources, target=targets, weight=weights, site=number, gate=gates)

    def regulate(self, units: ArrayLike, low: ArrayLike, high: ArrayLike, groups: ArrayLike = 0) -> None:
        """Shunting inhibition keeps a pool's total output within bounds, scaling every member alike.

        `groups` numbers each unit's pool from 0, to make many at once. A silent pool stays silent.
        """
        members = np.asarray(units, np.intp)
        self.units["pool"][members] = len(self.pools) + np.asarray(groups, np.intp)
        self.pools.extend(int(np.max(groups, initial=0)) + 1, low=low, high=high)

    def winner_take_all(self, units: ArrayLike, feedback: ArrayLike, groups: ArrayLike = 0, low: float = 0.0) -> None:
        """Members share one unit of output, and each excites itself, so the strongest starves the others."""
        self.regulate(units, low, 1.0, groups)
        self.link(units, units, feedback)

    def inhibit_rivals(self, units: Indexes, weight: float, groups: Indexes) -> None:
        """Subtractive competition: an inhibitory link between every two units of a group."""
        sources, targets = peers(groups, groups)
        self.link(units[sources[sources != targets]], units[targets[sources != targets]], -weight)

    def include(self, other: Network) -> Indexes:
        """Copy another network into this one, and return its units' new numbers, to link the two by."""
        first, units, links = len(self), other.units.as_dict(), other.links.as_dict()
        units["type"] = np.array([self._number(kind) for kind in other.types], np.intp)[units["type"]]
        units["pool"] = np.where(units["pool"] == NONE, NONE, units["pool"] + len(self.pools))
        for name in ("source", "target", "gate"):
            links[name] = np.where(links[name] == NONE, NONE, links[name] + first)
        self.units.extend(len(other), **units)
        self.links.extend(len(other.links), **links)
        self.pools.extend(len(other.pools), **other.pools.as_dict())
        return np.arange(first, len(self))

    def cut(self, units: Iterable[int] | Indexes) -> None:
        """Silence every link to, from or gated by these units."""
        lesioned = np.zeros(len(self) + 1, bool)
        lesioned[np.fromiter(units, np.intp)] = True
        links = self.links
        links["weight"][lesioned[links["source"]] | lesioned[links["target"]] | lesioned[links["gate"]]] = 0.0

    def _number(self, kind: UnitType) -> int:
        if kind not in self.types:
            self.types.append(kind)
        return self.types.index(kind)

    def _site(self, targets: ArrayLike, site: str) -> Indexes:
        numbers = np.array([[*kind.sites].index(site) if site in kind.sites else NONE for kind in self.types])
        found: Indexes = numbers[self.units["type"][np.asarray(targets)]]
        if found.min() == NONE:
            raise AffordError(f"A link arrives at the site {site!r} of a unit whose type has no such site.")
        return found
