"""The measures that score a table, and the columns that each reads."""

from __future__ import annotations

from collections.abc import Sequence

from afford.ingest.formats.fields import fold
from afford.store.errors import BadInput

COLUMNS = {"similarity": ("word1", "word2"), "fit": ("word", "role"), "plausibility": ("subject", "verb", "object")}


def named_columns(measure: str, names: Sequence[str]) -> list[int]:
    """The places of the measure's columns, or none if either of its first two is missing."""
    folded = [fold(name) for name in names]
    if repeated := [name for name in COLUMNS[measure] if folded.count(name) > 1]:
        raise BadInput(f"the table has more than one column named {repeated[0]!r}")
    has_both = all(name in folded for name in COLUMNS[measure][:2])
    return [folded.index(name) for name in COLUMNS[measure] if name in folded] if has_both else []


def columns_of(measure: str, names: Sequence[str]) -> list[int]:
    places = named_columns(measure, names)
    # A misnamed object column must not pass for a table of events without objects.
    if len(places) < min(len(names), len(COLUMNS[measure])) or not places:
        found = ", ".join(repr(name[:40]) for name in names[:20]) or "none"
        raise BadInput(f"the table needs columns named {', '.join(COLUMNS[measure])}, and has {found}")
    return places
