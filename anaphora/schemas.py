"""Schemas that a user writes, and the TOML file that holds them."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass

from afford.ingest.tokens import tokenize
from afford.store.errors import BadInput

Phrase = tuple[str, ...]
_KEYS = ("words", "parent", "one", "many")


@dataclass(frozen=True)
class Slot:
    name: str
    fillers: tuple[Phrase, ...]
    many: bool  # whether several can fill it at once


@dataclass(frozen=True)
class Schema:
    name: str
    words: tuple[Phrase, ...]  # what activates it
    slots: tuple[Slot, ...]
    parent: Schema | None = None


def parse_schemas(text: str) -> list[Schema]:
    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"it is not TOML: {error}") from error
    if not tables:
        raise BadInput('it holds no schema. Start one with a line such as ["MEETING"]')
    schemas: dict[str, Schema] = {}
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise BadInput(f'{name!r} is outside any schema. Start each with a line such as ["MEETING"]')
    for name in tables:
        line = [name]
        while line[-1] not in schemas and (parent := tables[line[-1]].get("parent")) is not None:
            if not isinstance(parent, str) or parent not in tables:
                raise BadInput(f"the parent of {line[-1]!r}, {parent!r}, is not a schema in the file")
            if parent in line:
                raise BadInput(f"{parent!r} is its own ancestor")
            line.append(parent)
        for member in reversed(line):
            if member not in schemas:
                schemas[member] = _schema(member, tables[member], schemas.get(tables[member].get("parent")))
    parents = {schema.parent.name for schema in schemas.values() if schema.parent}
    for schema in schemas.values():
        if not schema.words and schema.name not in parents:
            raise BadInput(f'nothing activates {schema.name!r}. Give it words = ["..."], or make it a parent')
    return [schemas[name] for name in tables]


def _schema(name: str, table: dict[str, object], parent: Schema | None) -> Schema:
    if unknown := [key for key in table if key not in _KEYS]:
        raise BadInput(f"{name!r} has the key {unknown[0]!r}. A schema's keys are {', '.join(_KEYS)}")
    slots = []
    for kind in ("one", "many"):
        group = table.get(kind, {})
        if not isinstance(group, dict):
            raise BadInput(f'{kind!r} in {name!r} must hold slots, as in {kind}.time = ["morning"]')
        slots += [Slot(slot, _phrases(value, slot, name), kind == "many") for slot, value in group.items()]
    return Schema(name, _phrases(table.get("words", []), "words", name), tuple(slots), parent)


def _phrases(value: object, key: str, name: str) -> tuple[Phrase, ...]:
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, list) or not all(isinstance(text, str) and text.strip() for text in texts):
        raise BadInput(f"{key!r} in {name!r} must be a list of words or phrases, each in quotes")
    return tuple(tuple(tokenize(text.lower())[0]) for text in texts)
