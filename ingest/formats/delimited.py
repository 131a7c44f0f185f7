"""CSV and TSV, as spreadsheets save them: any usual separator, perhaps under a title."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from itertools import chain, islice

from afford.ingest.formats.fields import find_text_field, no_text_field, text_field, to_document
from afford.ingest.formats.stream import LONGEST_RECORD, Stream
from afford.store.errors import BadInput
from afford.store.records import Document

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30


def read(stream: Stream) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))
    lines = stream.lines()
    top = list(islice(lines, _TITLE_ROWS))
    if not any(line.strip() for line in top):
        return
    skipped, separator, names = _header(top, stream.options.text_field)
    field = text_field(names, stream.options.text_field)
    rows = csv.reader(chain(top[skipped:], lines), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            place = f"line {skipped + rows.line_num}"
            cells = [separator.join(row)] if len(names) == 1 else row
            if any(cell.strip() for cell in cells[len(names) :]):
                raise BadInput(f"{place} has more cells than the header. Put text that holds {separator!r} in quotes")
            if any(cell.strip() for cell in cells) and cells != names:
                yield to_document(dict(zip(names, cells, strict=False)), field, place, stream.title)
    except csv.Error as error:
        raise BadInput(
            f"line {skipped + rows.line_num} has unbalanced quotes ({error}). Double the quotes within a quoted cell"
        ) from error


def _header(top: list[str], wanted: str | None) -> tuple[int, str, list[str]]:
    """The lines up to and including the header, its separator, and its names."""
    candidates = []
    for number, line in enumerate(top, 1):
        splits = [(separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])) for separator in _SEPARATORS]
        separator, names = max(splits, key=lambda split: len(split[1]))
        if filled := sum(bool(name.strip()) for name in names):
            candidates.append((filled, number, separator, names))
    named = [candidate for candidate in candidates if find_text_field(candidate[3], wanted)]
    if not named:
        raise no_text_field(max(candidates[:5], key=lambda candidate: candidate[0])[3], wanted)
    # A title such as "Text" or "Review" may stand alone above the real header.
    _, number, separator, names = next((candidate for candidate in named[:2] if candidate[0] > 1), named[0])
    return number, separator, names
