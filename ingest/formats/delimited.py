"""CSV and TSV, as spreadsheets save them: any usual separator, perhaps under a title."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise

from afford.ingest.formats.fields import find_text_field, no_text_field, to_document
from afford.ingest.formats.stream import LONGEST_RECORD, Stream
from afford.store.errors import BadInput
from afford.store.records import Document

IsHeader = Callable[[list[str]], bool]
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_CLOSED_EARLY = re.compile(_QUOTED.pattern + "[^\n]")


def read(stream: Stream) -> Iterator[Document]:
    wanted = stream.options.text_field
    names, rows = read_table(stream, lambda names: bool(find_text_field(names, wanted)))
    if not names:
        return
    if not (field := find_text_field(names, wanted)):
        raise no_text_field(names, wanted)
    for number, cells in rows:
        yield to_document(dict(zip(names, cells, strict=True)), field, f"line {number}", stream.title)


def read_table(stream: Stream, is_header: IsHeader) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The column names, and each row that is not blank with its line number. With no such header, the likeliest."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))
    lines = stream.lines()
    top = list(islice(lines, _TITLE_ROWS))
    if not any(line.strip(_SEPARATORS + '" \n').strip() for line in top):
        return [], iter(())
    skipped, separator, names = _header(top, is_header)

    def rows() -> Iterator[tuple[int, list[str]]]:
        for number, row in _rows(chain(top[skipped:], lines), skipped + 1, separator, len(names)):
            cells = [separator.join(row)] if len(names) == 1 else row
            if any(cell.strip() for cell in cells[len(names) :]):
                raise BadInput(
                    f"line {number} has more cells than the header. Put text that holds {separator!r} in quotes"
                )
            if any(cell.strip() for cell in cells) and cells != names:
                yield number, (cells + [""] * len(names))[: len(names)]

    return names, rows()


def _rows(lines: Iterator[str], first: int, separator: str, width: int) -> Iterator[tuple[int, list[str]]]:
    numbered = enumerate(pairwise(chain(lines, [""])), first)
    for number, (line, following) in numbered:
        cells = line.removesuffix("\n").split(separator)
        # Most TSV files, and one-column lists, have a row to a line and quotes that are only text.
        row_a_line = separator == "\t" and len(cells) == width and (not following or following.count("\t") == width - 1)
        if row_a_line or (width == 1 and _CLOSED_EARLY.match(line)):
            yield number, [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]
            continue
        rest = (later for _, (later, _) in numbered)
        try:
            yield (
                number,
                next(csv.reader(chain([line], rest), delimiter=separator, skipinitialspace=width > 1, strict=True)),
            )
        except csv.Error as error:
            raise BadInput(
                f"line {number} has unbalanced quotes ({error}). Double the quotes within a quoted cell"
            ) from error


def _header(top: list[str], is_header: IsHeader) -> tuple[int, str, list[str]]:
    """The lines up to and including the header, its separator, and its names."""
    candidates = []
    for number, line in enumerate(top, 1):
        splits = [
            (separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            for separator in _SEPARATORS
        ]
        separator, names = max(splits, key=lambda split: len(split[1]))
        if filled := sum(bool(name.strip()) for name in names):
            candidates.append((filled, number, separator, names))
    named = [candidate for candidate in candidates if is_header(candidate[3])]
    if not named:
        return max(candidates[:5], key=lambda candidate: len(candidate[3]))[1:]
    # A title such as "Text" or "Review" may stand alone above the real header.
    _, number, separator, names = next((candidate for candidate in named[:2] if candidate[0] > 1), named[0])
    return number, separator, names
