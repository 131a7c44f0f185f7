"""What two words, or one word in two corpora, share, and what sets them apart."""

from __future__ import annotations

from collections.abc import Iterable
from heapq import nsmallest
from math import copysign, log

from afford.queries.results import Comparison


def between_words(weights: Iterable[tuple[str, float, float]], top: int) -> list[Comparison]:
    """Shared roles by the lesser weight; distinguishing roles by the absolute difference."""
    return _best(
        ((role, first, second, min(first, second), round(first - second, 6)) for role, first, second in weights), top
    )


def between_corpora(here: dict[str, int], there: dict[str, int], top: int) -> list[Comparison]:
    """Shared roles by the lesser share of the word's uses; distinguishing roles by Dunning's log-likelihood."""
    totals = max(1, sum(here.values())), max(1, sum(there.values()))
    rows = []
    for role in here.keys() | there.keys():
        first, second = here.get(role, 0), there.get(role, 0)
        shares = first / totals[0], second / totals[1]
        lean = copysign(log_likelihood(first, second, *totals), shares[0] - shares[1])
        rows.append((role, first, second, min(shares), lean))
    return _best(rows, top)


def log_likelihood(first: int, second: int, total1: int, total2: int) -> float:
    """G² for a 2 × 2 table. Over 3.84 is significant at 5%."""
    pooled = (first + second) / (total1 + total2)
    cells = [(first, total1 * pooled), (second, total2 * pooled)]
    cells += [(total1 - first, total1 * (1 - pooled)), (total2 - second, total2 * (1 - pooled))]
    return round(2 * sum(seen * log(seen / expected) for seen, expected in cells if seen), 6)


def _best(rows: Iterable[tuple[str, float, float, float, float]], top: int) -> list[Comparison]:
    """Each row is a role, its two numbers, how much they share, and how far it leans to the first."""
    groups: dict[str, list[tuple[float, str, float, float]]] = {"shared": [], "first": [], "second": []}
    for role, first, second, shared, lean in rows:
        groups["shared"].append((-shared, role, first, second))
        groups["first" if lean > 0 else "second"].append((-abs(lean), role, first, second))
    return [
        Comparison(group, role, first, second, -rank)
        for group, ranked in groups.items()
        for rank, role, first, second in nsmallest(top, ranked)
        if rank
    ]
