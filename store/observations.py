"""The frames table seen as one row for each word in each role: the source of counts and of evidence."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from afford.store.tables import Tables

_THIRD_PERSON = pa.array("he him she her it they them himself herself itself themselves".split())


def observations(tables: Tables, method: str) -> Iterator[pa.Table]:
    """The default method counts head lemmas. The paper's counts whole noun phrases, and knows no particles."""
    field = "phrase" if method == "paper" else "fillers"
    antecedents = tables.read("antecedents", ["sentence", "token", "word", "kind"])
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
        columns |= {"word": words.field("word"), "kind": words.field("kind"), "resolved": pa.repeat(False, len(rows))}
        if len(antecedents):
            columns |= _resolved(columns, arguments.field("head").take(argument), antecedents)
        if method == "paper":
            columns["word"] = pc.if_else(columns["resolved"], pc.utf8_lower(columns["word"]), columns["word"])
        yield pa.table(columns)


def _resolved(columns: dict[str, pa.Array], heads: pa.Array, antecedents: pa.Table) -> dict[str, pa.Array]:
    """Puts its antecedent in the place of each resolved pronoun."""
    nearby = antecedents.filter(pc.is_in(antecedents["sentence"], pc.unique(columns["sentence"])))
    # A sentence's id counts characters, so adding a token's number gives a key that no other token has.
    found = pc.index_in(pc.add(columns["sentence"], heads), pc.add(nearby["sentence"], nearby["token"]))
    resolved = pc.and_(pc.is_valid(found), pc.is_in(columns["word"], _THIRD_PERSON))
    replaced = {name: pc.if_else(resolved, nearby[name].take(found), columns[name]) for name in ("word", "kind")}
    return replaced | {"resolved": resolved}
