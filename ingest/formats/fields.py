"""Records with named fields, as JSON Lines, CSV and Parquet have: which field is the text?"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from afford.store.errors import BadInput
from afford.store.records import Document

_TEXT_NAMES = frozenset(
    "content contents body sentence paragraph passage article review abstract message comment".split()
)


def fold(name: str) -> str:
    return name.strip().lstrip("\ufeff").casefold()


def find_text_field(names: Iterable[str], wanted: str | None) -> str | None:
    folded = [fold(name) for name in names]
    choice = fold(wanted or "text")
    if folded.count(choice) > 1:
        raise BadInput(f"it has more than one field named {choice!r}")
    if choice in folded:
        return choice
    likely = [name for name in folded if name in _TEXT_NAMES]
    return likely[0] if len(likely) == 1 and not wanted else None


def text_field(names: Iterable[str], wanted: str | None) -> str:
    """The folded name of the text field."""
    names = list(names)
    if found := find_text_field(names, wanted):
        return found
    if len(names) == 1 and not wanted:
        return fold(names[0])
    raise no_text_field(names, wanted)


def no_text_field(names: list[str], wanted: str | None) -> BadInput:
    listed = ", ".join(repr(name[:40]) for name in names[:20])
    problem = f"it has no field {wanted!r}" if wanted else "it is not clear which field holds the text"
    return BadInput(f"{problem}. Its fields are {listed}; name one with --text-field")


def to_document(record: Mapping[str, object], field: str, place: str, title: str) -> Document:
    if field not in map(fold, record):
        raise BadInput(f"{place} has no field {field!r}. Give it one, which may be null")
    text: object = None
    metadata = {}
    for name, value in record.items():
        if fold(name) == field:
            text = value
        elif fold(name) == "title" and value:
            title = str(value)
        elif value not in ("", None):
            metadata[name] = value
    if isinstance(text, list) and all(isinstance(part, str) for part in text):
        text = "\n\n".join(text)
    if not isinstance(text, str | None):
        raise BadInput(f"{place}: field {field!r} holds {type(text).__name__}, not text")
    return Document(text or "", title, metadata, is_sentence=field == "sentence")
