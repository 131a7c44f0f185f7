"""The default weighting: P(role | word), shrunk towards the word's neighbours, against the role's frequency."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from afford.weighting.arrays import (
    Dense,
    Sparse,
    entry_rows,
    reciprocal,
    scale_columns,
    scale_rows,
    stack_blocks,
    strongest,
    with_data,
)
from afford.weighting.settings import Shrinkage


def automatic_min_count(observations: int) -> int:
    """1 for a book, 3 for ten million words, and about 30 for a billion."""
    return max(1, round((observations / 400_000) ** 0.5))


def allowance(totals: Dense, is_noun: Dense, settings: Shrinkage) -> Dense:
    """The part of the full number of inferred roles that each word gets, by its rank among nouns or among the rest."""
    order = np.argsort(-totals, kind="stable")
    ranks = np.empty(len(totals))
    ranks[order] = np.where(is_noun[order], np.cumsum(is_noun[order]), np.cumsum(~is_noun[order]))
    parts: Dense = np.where(is_noun, 1, settings.minor) * (settings.common / ranks).clip(max=1) ** 1.5
    return parts.clip(min=settings.least_allowance)


def emphasis(counts: Sparse, settings: Shrinkage) -> Dense:
    """For comparing words. It undoes most of `role_floor`: a rare role should not lead a mesh, but it is telling."""
    totals, floor = counts.sum(axis=0), settings.role_floor * counts.sum()
    factors: Dense = (totals + floor) / (totals + min(floor, settings.telling))
    return factors.round(4)


def lending_shares(cosines: Sparse, totals: Dense, settings: Shrinkage) -> Sparse:
    """How much of each word's distribution over roles comes from each neighbour. The rest is its own."""
    reliability = (totals / (totals + settings.reliable)).astype(np.float32)
    votes = with_data(cosines, cosines.data**settings.sharpness * reliability[cosines.indices])
    span = settings.most_borrowed - settings.least_borrowed
    borrowed = settings.least_borrowed + span * settings.prior / (totals + settings.prior)
    return scale_rows(votes, borrowed / (votes.sum(axis=1) + settings.doubt))


def shrink(
    counts: Sparse, shares: Sparse, vectors: Dense, directions: Dense, kept: Dense, favour: Dense, settings: Shrinkage
) -> Sparse:
    """Weights for every observed pair, and for each word's `kept` best unobserved roles by weight times `favour`."""
    own = scale_rows(counts.astype(np.float32), reciprocal(counts.sum(axis=1)))
    frequency = counts.sum(axis=0) / counts.sum() + settings.role_floor
    own = scale_columns(own, favour / frequency)
    mixture = Sparse(shares + sparse.diags_array(1 - shares.sum(axis=1)), dtype=np.float32)

    def block(rows: slice) -> Sparse:
        # Typicality reorders the list only so far, so it is worked out for a shortlist.
        lifts = strongest(mixture[rows] @ own, 2 * kept[rows], own[rows])
        roles, columns = np.unique(lifts.indices, return_inverse=True)
        typicality = (vectors[rows] @ directions[roles].T)[entry_rows(lifts), columns]
        best = strongest(with_data(lifts, lifts.data * np.exp(settings.typicality * typicality)), kept[rows], own[rows])
        return scale_columns(best, 1 / favour)

    return stack_blocks(counts.shape[0], 128, block)
