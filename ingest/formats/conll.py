"""CoNLL-U with PropBank columns: after the usual ten, a roleset, then one column for each predicate."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import conllu
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS

from afford.ingest.formats import allennlp
from afford.ingest.formats.stream import Stream
from afford.ingest.imported import imported_document
from afford.store.errors import BadInput
from afford.store.records import Argument, Document, Frame, Sentence

_FIELDS = (*DEFAULT_FIELDS, "roleset", *(f"frame{index}" for index in range(200)))
_EMPTY = ("_", "-", "*", "", None)
# For treebanks with no Penn tags.
_PENN = {"NOUN": "NNS", "PROPN": "NNP", "PRON": "PRP", "NUM": "CD", "VERB": "VBD", "AUX": "VBD", "DET": "DT"}


def read(stream: Stream) -> Iterator[Document]:
    sentences: list[Sentence] = []
    title = stream.title
    number = 0
    try:
        for number, parsed in enumerate(_parsed(stream), 1):
            if sentences and ("newdoc id" in parsed.metadata or "newdoc" in parsed.metadata):
                yield imported_document(sentences, title)
                sentences = []
            title = parsed.metadata.get("newdoc id") or title
            if rows := [row for row in parsed if isinstance(row["id"], int)]:
                sentences.append(_sentence(rows, number))
    except ParseException as error:
        raise BadInput(f"sentence {number + 1} is not valid CoNLL-U ({error})") from error
    yield imported_document(sentences, title)


def _parsed(stream: Stream) -> Iterator[conllu.TokenList]:
    for blank, lines in groupby(stream.lines(), str.isspace):
        if not blank:
            yield from conllu.parse("".join(lines), _FIELDS)


def _sentence(rows: list[Any], number: int) -> Sentence:
    if any("misc" not in row for row in rows):
        raise BadInput(f"sentence {number} has a line with fewer than ten tab-separated columns")
    if any("roleset" not in row and row["upos"] == "VERB" for row in rows):
        raise BadInput(
            f"sentence {number} has no PropBank columns (a roleset in column 11, then one for each predicate)"
        )
    sentence = Sentence([row["form"] for row in rows])
    if all(row["head"] is not None and 0 <= row["head"] <= len(rows) for row in rows):
        sentence.xpos = [row["xpos"] or _PENN.get(row["upos"], "X") for row in rows]
        sentence.heads = [row["head"] - 1 for row in rows]
        sentence.deps = [row["deprel"] for row in rows]
    predicates = [index for index, row in enumerate(rows) if row.get("roleset") not in _EMPTY]
    for column, predicate in enumerate(predicates):
        cells = [row.get(f"frame{column}") for row in rows]
        if None in cells:
            raise BadInput(f"sentence {number} has {len(predicates)} predicates but fewer argument columns")
        if sentence.xpos and not sentence.xpos[predicate].startswith("V"):
            continue
        if any("(" in cell for cell in cells):
            arguments = allennlp.spans(_bracket_tags(cells))
        else:
            heads = [index for index, cell in enumerate(cells) if cell not in _EMPTY]
            arguments = [Argument(cells[head], head, *_extent(sentence, head, predicate)) for head in heads]
        for argument in arguments:
            argument.label = re.sub(r"\bA(?=\d|M-)", "ARG", argument.label)
        sentence.frames.append(Frame(predicate, "", [argument for argument in arguments if argument.label != "V"]))
    return sentence


def _bracket_tags(cells: list[str]) -> list[str]:
    tags, label = [], ""
    for cell in cells:
        opens = cell.startswith("(")
        label = cell.strip("(*)") if opens else label
        tags.append(f"{'B' if opens else 'I'}-{label}" if label else "O")
        label = "" if cell.endswith(")") else label
    return tags


def _extent(sentence: Sentence, head: int, predicate: int) -> tuple[int, int]:
    """The head's subtree, less the predicate's own."""
    inside, frontier = {head}, {head}
    while frontier:
        frontier = {index for index, parent in enumerate(sentence.heads) if parent in frontier} - inside - {predicate}
        inside |= frontier
    side = [index for index in inside if (index < predicate) == (head < predicate)]
    return min(side), max(side) + 1
