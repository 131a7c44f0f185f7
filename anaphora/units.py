"""Unit types: input sites, and site, potential and output functions, each over all the units of a type at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Reals = NDArray[np.float64]
Indexes = NDArray[np.intp]
SiteFunction = Callable[[csr_array, Reals], Reals]
# Arrays, because NumPy takes longer to convert a Python number than to work through a small network.
ZERO: Reals = np.array(0.0)
ONE: Reals = np.array(1.0)
TINY: Reals = np.array(1e-300)
_LARGEST_EXPONENT: Reals = np.array(500.0)


@dataclass(slots=True)
class State:
    """All that units know: their own potential, constants and sites."""

    potential: Reals
    retention: Reals  # 1 - decay
    threshold: Reals
    sites: dict[str, Reals]


@dataclass(frozen=True, eq=False)
class UnitType:
    """The simulator bounds whatever `output` gives to 0..1. A link with no site named arrives at the first."""

    sites: Mapping[str, SiteFunction]
    potential: Callable[[State], Reals]
    output: Callable[[State], Reals]


def total(links: csr_array, signals: Reals) -> Reals:
    """A site function: the sum of the weighted inputs."""
    summed: Reals = links @ signals
    return summed


def strongest(links: csr_array, signals: Reals) -> Reals:
    """A site function: the largest weighted input."""
    largest = np.zeros(links.shape[0])
    linked = np.flatnonzero(np.diff(links.indptr))
    largest[linked] = np.maximum.reduceat(links.data * signals[links.indices], links.indptr[linked])
    return largest


def _leak(state: State) -> Reals:
    level = state.potential * state.retention
    level += state.sites["input"]
    np.maximum(level, ZERO, out=level)
    np.minimum(level, ONE, out=level)
    return level


def _ramp(state: State) -> Reals:
    return (state.potential - state.threshold) / (ONE - state.threshold)


def _remember(state: State) -> Reals:
    return state.potential * state.retention + state.sites["memory"]


def _odds(state: State) -> Reals:
    odds: Reals = np.exp(np.minimum(state.potential + state.sites["input"], _LARGEST_EXPONENT))
    return odds * state.sites["enable"]


# Adds its input to a decaying potential of 0..1, and fires in proportion above its threshold.
LEAKY = UnitType({"input": total}, _leak, _ramp)
# Its inputs are log odds, so that in a pool of total 1 its output is a probability. "memory" outlasts its source.
WEIGHING = UnitType({"input": total, "memory": total, "enable": total}, _remember, _odds)
