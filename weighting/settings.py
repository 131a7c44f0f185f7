"""The default method's constants, chosen on the tuning data of benchmarks/. docs/method.md gives the formulas."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Shrinkage:
    profile: float = 0.45  # the length of a word's role profile beside its vector, when finding lenders
    lenders: int = 50
    least_cosine: float = 0.2
    sharpness: float = 4.0  # the power of the cosine
    reliable: float = 100.0  # a lender with this many observations counts half
    doubt: float = 0.02  # keeps a few distant lenders from counting as much as many near ones
    prior: float = 600.0  # the lenders count as this many observations
    least_borrowed: float = 0.2
    most_borrowed: float = 0.95
    role_floor: float = 3e-4  # added to a role's frequency, so that a verb seen once does not lead
    telling: float = 75.0  # that floor for comparing words, in observations
    typicality: float = 4.5
    reliable_role: float = 3.0
    inferred: int = 300  # unobserved roles kept for each common noun
    common: int = 10_000  # rarer words get fewer lenders and inferred roles, which bounds the graph's size
    minor: float = 0.35  # the part of those that words other than nouns get
    least_allowance: float = 0.08
    favour: tuple[float, float] = (3.0, 2.0)  # for ARG0 and ARG1 when pruning, as most questions are about them


@dataclass(frozen=True)
class Scoring:
    role_share: float = 0.25  # of a similarity; the rest is the word vectors'
    margin: float = 0.15
    unseen: float = 0.07  # the lift of a pair with no edge
    fit_power: float = 0.1
    weakest: float = 6.5
    relatedness: float = 2.2
