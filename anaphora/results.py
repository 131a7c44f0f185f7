"""What `afford.resolve` and `afford.trace` return. Offsets count characters, and `end` is exclusive."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Antecedent:
    text: str
    start: int
    end: int
    generic: bool  # the pronoun means this kind of thing, not this one


@dataclass(frozen=True)
class Pronoun:
    text: str
    start: int
    end: int
    antecedent: Antecedent | None
    confidence: float  # the winning unit's activation, from 0 to 1


@dataclass(frozen=True)
class Step:
    """The focus units after one word, by name. Silent ones are left out."""

    word: str
    start: int
    end: int
    discourse: dict[str, float]
    actor: dict[str, float]


@dataclass(frozen=True)
class Trace:
    pronouns: list[Pronoun]
    steps: list[Step]
    coalitions: list[list[str]]  # the units that are stable at the end, largest group first

    def plot(self) -> Figure:
        """A matplotlib figure of the first 200 words."""
        from afford.anaphora.plot import draw

        return draw(self.steps, self.pronouns)
