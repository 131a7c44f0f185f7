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


def _decayed(state: State) -> Reals:
    return state.potential * state.retention


def _leak(state: State) -> Reals:
    bounded: Reals = np.minimum(np.maximum(_decayed(state) + state.sites["input"], 0.0), 1.0)
    return bounded


def _ramp(state: State) -> Reals:
    return (state.potential - state.threshold) / (1.0 - state.threshold)


def _remember(state: State) -> Reals:
    return _decayed(state) + state.sites["memory"]


def _odds(state: State) -> Reals:
    odds: Reals = np.exp(np.minimum(state.potential + state.sites["input"], 500.0))
    return odds * state.sites["enable"]


# Adds its input to a decaying potential of 0..1, and fires in proportion above its threshold.
LEAKY = UnitType({"input": total}, _leak, _ramp)
# Its inputs are log odds, so that in a pool of total 1 its output is a probability. "memory" outlasts its source.
WEIGHING = UnitType({"input": total, "memory": total, "enable": total}, _remember, _odds)
