"""Rows as a CSV file that a spreadsheet reads as text and numbers, never as formulas."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Sequence

from afford.store.formulas import defused


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _cell(value: object) -> object:
    return value if value is None or isinstance(value, int | float) else defused(as_text(value))


def to_csv(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """With a byte-order mark, without which Excel does not read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in [columns, *rows])
    return text.getvalue().encode("utf-8-sig", errors="replace")
