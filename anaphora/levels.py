"""A network whose units belong to Reilly's levels, and each to one stretch of the text."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from afford.anaphora.network import Columns, Network
from afford.anaphora.units import LEAKY, Indexes, UnitType

LEXICAL, SENSE, CASE, SCHEMA, FOCUS, EVIDENCE, OPTION = range(7)


class Levels(Network):
    """Only the units near the word being read need to run, which makes reading linear in the text's length."""

    def __init__(self) -> None:
        super().__init__()
        self.places = Columns(level=np.intp, first=np.intp, last=np.intp)

    def place(
        self,
        level: int,
        first: Indexes,
        last: ArrayLike,
        *,
        kind: UnitType = LEAKY,
        decay: ArrayLike = 0.0,
        threshold: ArrayLike = 0.0,
    ) -> Indexes:
        """Add units that are needed from the token `first` to the token `last`."""
        self.places.extend(len(first), level=level, first=first, last=last)
        return self.add(len(first), kind, decay=decay, threshold=threshold)

    def needed(self, start: int, end: int) -> Indexes:
        return np.flatnonzero((self.places["first"] < end) & (self.places["last"] >= start))

    def at_level(self, level: int) -> Indexes:
        return np.flatnonzero(self.places["level"] == level)
