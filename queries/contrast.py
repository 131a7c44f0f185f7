"""What two words, or one word in two corpora, share, and what sets them apart."""

from __future__ import annotations

from collections.abc import Iterable
from math import log

from afford.queries.results import Comparison


def between_words(weights: Iterable[tuple[str, float, float]], top: int | None) -> list[Comparison]:
    """Shared roles by the lesser weight; distinguishing roles by the absolute difference."""
    rows = []
    for role, first, second in weights:
        rows.append(Comparison("shared", role, first, second, min(first, second)))
        rows.append(
            Comparison("first" if first > second else "second", role, first, second, round(abs(first - second), 6))
        )
    return _best(rows, top)


def between_corpora(here: dict[str, int], there: dict[str, int], top: int | None) -> list[Comparison]:
    """Shared roles by the lesser share of the word's uses; distinguishing roles by Dunning's log-likelihood."""
    totals = max(1, sum(here.values())), max(1, sum(there.values()))
    rows = []
    for role in here.keys() | there.keys():
        first, second = here.get(role, 0), there.get(role, 0)
        shares = first / totals[0], second / totals[1]
        rows.append(Comparison("shared", role, first, second, min(shares)))
        group = "first" if shares[0] > shares[1] else "second"
        rows.append(Comparison(group, role, first, second, log_likelihood(first, second, *totals)))
    return _best(rows, top)


def log_likelihood(first: int, second: int, total1: int, total2: int) -> float:
    """G² for a 2 × 2 table. Over 3.84 is significant at 5%."""
    pooled = (first + second) / (total1 + total2)
    cells = [(first, total1 * pooled), (second, total2 * pooled)]
    cells += [(total1 - first, total1 * (1 - pooled)), (total2 - second, total2 * (1 - pooled))]
    return round(2 * sum(seen * log(seen / expected) for seen, expected in cells if seen), 6)


def _best(rows: list[Comparison], top: int | None) -> list[Comparison]:
    ranked = sorted((row for row in rows if row.score > 0), key=lambda row: (-row.score, row.role))
    return [
        row for group in ("shared", "first", "second") for row in [row for row in ranked if row.group == group][:top]
    ]
