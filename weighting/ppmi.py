"""Argument-specific PPMI (Loureiro and Jorge 2018, section 3.2)."""

from __future__ import annotations

import numpy as np

from afford.weighting.arrays import Dense, Sparse, entry_rows, with_data


def ppmi(counts: Sparse, argument_types: Dense) -> Sparse:
    """PPMI within each argument type's columns. `argument_types` numbers each role's type from 0."""
    words, roles, seen = entry_rows(counts), counts.indices, counts.data.astype(np.float64)
    types = argument_types[roles]
    word_in_type = words.astype(np.int64) * (argument_types.max() + 1) + types
    joint = seen * np.bincount(types, seen)[types]
    apart = np.bincount(word_in_type, seen)[word_in_type] * np.bincount(roles, seen)[roles]
    return with_data(counts, np.log(joint / apart).clip(min=0))
