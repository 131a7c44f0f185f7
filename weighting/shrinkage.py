"""The default weighting: P(role | word), shrunk towards the word's neighbours, against the role's frequency."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from afford.weighting.arrays import Dense, Sparse, reciprocal, scale_rows, stack_blocks, strongest, with_data


@dataclass(frozen=True)
class Shrinkage:
    """Chosen on the tuning data of benchmarks/quality.py; docs/method.md gives the formula."""

    lenders: int = 50
    least_cosine: float = 0.3
    sharpness: float = 4.0  # the power of the cosine
    reliable: float = 100.0  # a lender with this many observations counts half
    doubt: float = 0.01  # keeps a few distant lenders from counting as much as many near ones
    prior: float = 100.0  # the neighbours count as this many observations
    least_borrowed: float = 0.2
    rarity: float = 0.8  # the power of the role's frequency
    role_floor: float = 1e-4  # added to that frequency, so that a verb seen once does not lead
    inferred: int = 160  # unobserved roles kept for each word


def automatic_min_count(observations: int) -> int:
    """1 for a book, 3 for ten million words, and about 30 for a billion."""
    return max(1, round((observations / 400_000) ** 0.5))


def lending_shares(cosines: Sparse, totals: Dense, settings: Shrinkage) -> Sparse:
    """How much of each word's distribution over roles comes from each neighbour. The rest is its own."""
    reliability = (totals / (totals + settings.reliable)).astype(np.float32)
    votes = with_data(cosines, cosines.data**settings.sharpness * reliability[cosines.indices])
    borrowed = settings.least_borrowed + (1 - settings.least_borrowed) * settings.prior / (totals + settings.prior)
    return scale_rows(votes, borrowed / (votes.sum(axis=1) + settings.doubt))


def shrink(counts: Sparse, shares: Sparse, settings: Shrinkage) -> Sparse:
    """Weights for every observed pair, and for each word's best unobserved roles."""
    own = scale_rows(counts.astype(np.float32), reciprocal(counts.sum(axis=1)))
    frequency = counts.sum(axis=0) / counts.sum() + settings.role_floor
    own = with_data(own, own.data * (frequency**-settings.rarity).astype(np.float32)[own.indices])
    mixture = Sparse(shares + sparse.diags_array(1 - shares.sum(axis=1)), dtype=np.float32)
    return stack_blocks(counts.shape[0], 256, lambda rows: strongest(mixture[rows] @ own, settings.inferred, own[rows]))
