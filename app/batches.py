"""Score a table of pairs or triples in one call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from afford import scoring
from afford.asking import Asking, Word, limit
from afford.matrices import all_roles
from afford.measures import COLUMNS, columns_of
from afford.store.errors import AffordError, UnknownWord


def _vocabulary(ask: Asking) -> tuple[dict[str, tuple[str, str, int]], dict[str, list[dict[str, Any]]]]:
    """Each word's row, and each verb's roles."""
    words = ask.table("words", kinds=["noun", "name", "pronoun", "number", "other"], top=limit(None))
    verbs: dict[str, list[dict[str, Any]]] = {}
    for role in ask.once(all_roles):
        verbs.setdefault(role["role"].rpartition("|")[0], []).append(role)
    return {row[0]: row for row in zip(*words.to_pydict().values(), strict=True)}, verbs


class _Preloaded(Asking):
    """Looks words up in memory, and spends nothing on suggestions or notices."""

    def __init__(self, ask: Asking) -> None:
        vars(self).update(vars(ask))
        self._words, self._verbs = ask.once(_vocabulary)

    def _find(self, text: str) -> Word | None:
        return Word(*self._words[text]) if text in self._words else None

    def _roles_of(self, lemma: str) -> list[dict[str, Any]]:
        return self._verbs.get(lemma, [])

    def _suggestions(self, text: str, question: str, **parameters: object) -> list[str]:
        return []

    def _note_inferred(self, word: Word) -> None:
        pass


def score(ask: Asking, measure: str, rows: pd.DataFrame | Iterable[Sequence[str | None]]) -> pd.DataFrame:
    if measure not in COLUMNS:
        raise AffordError(f"There is no measure {measure!r}. Choose {', '.join(COLUMNS)}.")
    frame = rows if isinstance(rows, pd.DataFrame) else _frame(measure, list(rows))
    if taken := [name for name in (measure, "unknown") if name in frame.columns]:
        raise AffordError(f"The table already has a column {taken[0]!r}. Rename it, so that it is not overwritten.")
    places = columns_of(measure, [str(name) for name in frame.columns])
    cells = [frame.iloc[:, place].astype(object).where(frame.iloc[:, place].notna(), "").map(str) for place in places]
    ask = _Preloaded(ask)

    def word(typed: str) -> str:
        return ask.word(typed).text

    readers: dict[str, list[Callable[[str], Any]]] = {
        "similarity": [word, word],
        "fit": [word, ask.roles],
        "plausibility": [word, lambda typed: ask.verb(typed)[0], lambda typed: word(typed) if typed.strip() else None],
    }
    read = [cache(_or_unknown(reader)) for reader in readers[measure]]
    items = [[reader(cell) for reader, cell in zip(read, row, strict=False)] for row in zip(*cells, strict=True)]
    unknown = [", ".join(part.word or "(empty)" for part in item if isinstance(part, UnknownWord)) for item in items]
    known = [item for item, missing in zip(items, unknown, strict=True) if not missing]
    scores = np.full(len(items), np.nan)
    if measure == "similarity":
        found = scoring.similarities(ask, [(one, other) for one, other in known]).score
    elif measure == "fit":
        found = scoring.role_fits(ask, [(one, roles) for one, roles in known]).score
    else:
        found = scoring.plausibilities(ask, [(one, lemma, next(iter(rest), None)) for one, lemma, *rest in known]).score
    scores[[not missing for missing in unknown]] = found
    return frame.assign(**{measure: scores, "unknown": unknown})


def _frame(measure: str, rows: list[Sequence[str | None]]) -> pd.DataFrame:
    names = COLUMNS[measure]
    if bad := [row for row in rows if not isinstance(row, tuple | list) or not 2 <= len(row) <= len(names)]:
        raise AffordError(f"Each row is a tuple of ({', '.join(names)}), not {bad[0]!r:.100}.")
    return pd.DataFrame([(*row, None)[: len(names)] for row in rows], columns=names, dtype=object)


def _or_unknown(reader: Callable[[str], Any]) -> Callable[[str], Any]:
    def read(typed: str) -> Any:
        try:
            return reader(typed)
        except AffordError:  # an unknown word, or a malformed role
            return UnknownWord(typed.strip())

    return read
