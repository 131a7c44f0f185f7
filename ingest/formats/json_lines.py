"""JSON Lines, or one JSON array, of records, strings or AllenNLP predictions."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

from afford.ingest.formats import allennlp
from afford.ingest.formats.fields import text_field, to_document
from afford.ingest.formats.stream import LONGEST_RECORD, Stream
from afford.store.errors import BadInput
from afford.store.records import Document


def read(stream: Stream) -> Iterator[Document]:
    field = None
    for place, record in records(stream):
        if isinstance(record, str):
            yield Document(record, stream.title)
        elif not isinstance(record, dict):
            raise BadInput(f"{place} holds {type(record).__name__}, not an object or a string")
        elif "words" in record and "verbs" in record:
            yield allennlp.to_document(record, place, stream)
        else:
            field = field or text_field(record, stream.options.text_field)
            yield to_document(record, field, place, stream.title)


def records(stream: Stream) -> Iterator[tuple[str, Any]]:
    lines = stream.lines()
    first = True
    for number, raw in enumerate(lines, 1):
        if not (line := raw.lstrip("\ufeff").strip()):
            continue
        if first and (line == "{" or line.startswith("[")):
            whole = _parse(_rest(line, lines), number)
            items = whole if isinstance(whole, list) else [whole]
            yield from ((f"item {index}", item) for index, item in enumerate(items, 1))
        else:
            yield f"line {number}", _parse(line, number)
        first = False


def _rest(first: str, lines: Iterator[str]) -> str:
    parts, length = [], 0
    for line in chain([first + "\n"], lines):
        parts.append(line)
        if (length := length + len(line)) > LONGEST_RECORD:
            raise BadInput(f"it is one JSON value over the limit of {LONGEST_RECORD:,} characters. Use JSON Lines")
    return "".join(parts)


def _parse(text: str, number: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise BadInput(
            f"line {number + error.lineno - 1} is not valid JSON ({error.msg}, column {error.colno})"
        ) from error
    except (RecursionError, ValueError) as error:
        raise BadInput(f"line {number} is over the limit for nesting or for digits in a number") from error
