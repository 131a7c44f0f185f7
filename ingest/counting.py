"""Add up the frames: how often each word fills each role, and how each role is expressed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

_GROUPS = (["word", "role", "preposition"], ["word", "kind"], ["role", "position", "preposition"], ["word", "role"])
_REGROUP_AFTER = 64


class Tallies(NamedTuple):
    """Each table has its grouping columns and a `count`."""

    pairs: pa.Table
    kinds: pa.Table
    expressions: pa.Table
    resolved: pa.Table  # the pairs that were pronouns


def add_up(table: pa.Table, keys: list[str]) -> pa.Table:
    totals = table.group_by(keys, use_threads=False).aggregate([("count", "sum")])
    return totals.rename_columns({"count_sum": "count"})


def tally(observations: Iterable[pa.Table], left_out: Counter[str]) -> Tallies | None:
    """None if nothing was observed."""
    partial: list[list[pa.Table]] = [[] for _ in _GROUPS]
    for part in observations:
        kept = part.filter(pc.invert(part["negated"]))
        left_out["triples in negated frames"] += len(part) - len(kept)
        if not len(kept):
            continue
        kept = kept.append_column("role", pc.binary_join_element_wise(kept["predicate"], kept["label"], "|"))
        kept = kept.append_column("count", pa.repeat(1, len(kept)))
        sources = (kept, kept, kept, kept.filter(kept["resolved"]))
        for keys, tables, rows in zip(_GROUPS, partial, sources, strict=True):
            tables.append(add_up(rows, keys))
            if len(tables) > _REGROUP_AFTER:
                tables[:] = [add_up(pa.concat_tables(tables), keys)]
    if not partial[0]:
        return None
    return Tallies(
        *(
            add_up(pa.concat_tables(tables), keys).sort_by([(key, "ascending") for key in keys])
            for keys, tables in zip(_GROUPS, partial, strict=True)
        )
    )


def commonest(table: pa.Table, keys: list[str], value: str) -> pa.Table:
    """For each key, the `value` with the highest count, and the key's total count."""
    ranked = add_up(table, [*keys, value]).sort_by([("count", "descending"), (value, "descending")])
    grouped = ranked.group_by(keys, use_threads=False).aggregate([(value, "first"), ("count", "sum")])
    named = grouped.rename_columns({f"{value}_first": value, "count_sum": "count"})
    return named.sort_by([(key, "ascending") for key in keys])


def describe_prepositions(pairs: pa.Table) -> pa.Table:
    """The rows that have a preposition. It is `usual` if the word takes that role in no other way more often."""

    def keys(table: pa.Table) -> pa.Array:
        return pc.binary_join_element_wise(table["word"], table["role"], table["preposition"], "\n")

    worded = pairs.filter(pc.not_equal(pairs["preposition"], ""))
    return worded.append_column(
        "usual", pc.is_in(keys(worded), keys(commonest(pairs, ["word", "role"], "preposition")))
    )


def describe_roles(expressions: pa.Table) -> pa.Table:
    """The roles table: how each role is usually expressed, and its share of its verb's subjects and objects."""
    position = expressions["position"]
    wording = pc.if_else(
        pc.equal(position, ""), expressions["preposition"], pc.replace_substring(position, "sole", "subject")
    )
    roles = commonest(expressions.append_column("usual", wording), ["role"], "usual").rename_columns({"role": "name"})
    names = [name.rpartition("|")[::2] for name in roles["name"].to_pylist()]
    uses: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for row in expressions.to_pylist():
        verb, _, argument = row["role"].rpartition("|")
        uses[verb, row["position"]][argument] += row["count"]

    def share(verb: str, argument: str, *positions: str) -> float:
        seen = next((uses[verb, position] for position in positions if uses[verb, position]), None)
        return round(seen[argument] / seen.total(), 4) if seen else 0.0

    columns = {
        "predicate": [verb for verb, _ in names],
        "arg": [argument for _, argument in names],
        # A verb seen with only one kind of subject lends it to the other kind.
        "subject_share": [share(*name, "subject", "sole") for name in names],
        "sole_share": [share(*name, "sole", "subject") for name in names],
        "object_share": [share(*name, "object") for name in names],
    }
    return pa.table(dict(zip(roles.column_names, roles.columns, strict=True)) | columns)
