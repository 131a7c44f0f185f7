"""Each role's typical filler, in the space of the word vectors. Similar verbs get similar prototypes."""

from __future__ import annotations

import numpy as np

from afford.weighting.arrays import Dense, Sparse, reciprocal, scale_rows, unit_rows, with_data

_RELIABLE_ROLE, _RELIABLE_WORD = 50, 15  # with this much evidence, each counts half
_PROFILE = 64


class Prototypes:
    """From the unit `vectors` of the words that `informs` marks. Counts are damped, so that no filler dominates."""

    def __init__(self, counts: Sparse, vectors: Dense, informs: Dense) -> None:
        self._totals = counts.sum(axis=1)
        self._damped = with_data(counts, np.sqrt(counts.data, dtype=np.float32))
        fillers = scale_rows(self._damped, informs & vectors.any(axis=1))
        self._mass = fillers.sum(axis=1) * reciprocal(np.array(fillers.sum()))
        self._evidence = fillers.sum(axis=0)[:, None]
        centred = vectors - self._mass @ vectors
        self._spread = (centred.T * self._mass) @ centred
        self._sums: Dense = fillers.T @ centred

    def directions(self, reliable: float) -> Dense:
        """For each role, Fisher's discriminant between its fillers and all others; shorter if it has few.

        A word's vector times this is its typicality in the role.
        """
        size = len(self._spread)
        ridge = (np.trace(self._spread) / size or 1) * np.eye(size, dtype=np.float32)
        unit = unit_rows(self._sums @ np.linalg.inv(self._spread + ridge))
        shrunk: Dense = unit * self._evidence / (self._evidence + reliable)
        return shrunk.astype(np.float32)

    def profiles(self) -> Dense:
        """For each word, the mean prototype of its roles. It needs no vector of its own, so jargon has one too."""
        means = self._damped @ (self._sums / (self._evidence + _RELIABLE_ROLE))
        means *= reciprocal(self._damped.sum(axis=1))[:, None]
        means -= self._mass @ means
        variances, axes = (part[..., -_PROFILE:] for part in np.linalg.eigh((means.T * self._mass) @ means))
        # Half whitened: otherwise the first axes, such as person against thing, would decide every cosine.
        unit = unit_rows(means @ (axes * reciprocal(variances * (variances > 1e-4 * variances[-1])) ** 0.25))
        profiles: Dense = unit * np.sqrt(self._totals / (self._totals + _RELIABLE_WORD))[:, None]
        return profiles.astype(np.float32)
