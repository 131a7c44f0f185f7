"""The frames table seen as one row for each word in each role: the source of counts and of evidence."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from afford.store.tables import Tables


def observations(tables: Tables, method: str) -> Iterator[pa.Table]:
    """The default method counts head lemmas. The paper's counts whole noun phrases, and knows no particles."""
    field = "phrase" if method == "paper" else "fillers"
    for frames in tables.parts("frames", ["id", "sentence", "predicate", "negated", "arguments"]):
        lists = frames["arguments"].combine_chunks()
        arguments = lists.flatten()
        words = arguments.field(field).flatten()
        argument = pc.list_parent_indices(arguments.field(field))
        rows = frames.drop_columns("arguments").take(pc.list_parent_indices(lists).take(argument))
        columns = dict(zip(rows.column_names, rows.columns, strict=True))
        if method == "paper":
            columns["predicate"] = pc.replace_substring_regex(rows["predicate"], "_.*", "")
        columns |= {name: arguments.field(name).take(argument) for name in ("label", "preposition", "position")}
        yield pa.table(columns | {"word": words.field("word"), "kind": words.field("kind")})
