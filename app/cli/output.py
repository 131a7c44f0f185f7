"""Results as JSON or as aligned tables."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass
from typing import Any


def printable(text: str) -> str:
    """Corpus text must not be able to drive the terminal."""
    return text if text.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def _jsonable(value: object) -> object:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)


def print_json(value: object) -> None:
    print(json.dumps(value, default=_jsonable))


def cell(value: object) -> str:
    if value is None:
        return "-"
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.01 else f"{value:.3f}"
    if isinstance(value, list):
        return ", ".join(map(cell, value))
    return printable(str(value))


def print_table(rows: Sequence[Any], hidden: Sequence[str] = ()) -> None:
    if not rows:
        print("Nothing found.")
        return
    records: list[Mapping[str, object]] = [row if isinstance(row, dict) else vars(row) for row in rows]
    columns = []
    for name in (name for name in records[0] if name not in hidden):
        texts = [printable(name), *(cell(record[name]) for record in records)]
        width = max(map(len, texts))
        numeric = isinstance(records[0][name], int | float)
        columns.append([text.rjust(width) if numeric else text.ljust(width) for text in texts])
    for line in zip(*columns, strict=True):
        print("  ".join(line).rstrip())


def print_fields(fields: Mapping[str, object]) -> None:
    width = max(map(len, fields))
    for name, value in fields.items():
        shown = f"{value:,}" if type(value) is int else cell(value)
        print(f"{name.replace('_', ' '):{width}}  {shown}".rstrip())
