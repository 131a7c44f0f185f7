"""Mesh: the verbs that could join two words, and why."""

from __future__ import annotations

from dataclasses import fields

import streamlit as st

from afford.dashboard.examples import examples
from afford.dashboard.visit import Visit, takeaway
from afford.dashboard.wording import MEANINGS
from afford.queries.results import Mesh

_SHOWN = 10


def _role(label: str, key: str, default: str, disabled: bool) -> str:
    """The address holds the label; the box shows its meaning as well."""
    options = list(MEANINGS)
    return st.selectbox(
        label,
        options,
        options.index(default),
        lambda option: f"{MEANINGS[option]} ({option})",
        key,
        disabled=disabled,
        bind="query-params",
    )


def draw(visit: Visit) -> None:
    kb = visit.kb
    pairs = examples(kb).pairs
    columns = st.columns([3, 4, 3, 4, 2], vertical_alignment="bottom")
    with columns[0]:
        typed1 = visit.field("First word", "first", pairs[0][0])
    with columns[2]:
        typed2 = visit.field("Second word", "second", pairs[0][1])
    any_role = columns[4].toggle("Any role", key="any", bind="query-params")
    with columns[1]:
        role1 = _role("The first word is", "role1", "ARG0", any_role)
    with columns[3]:
        role2 = _role("The second word is", "role2", "ARG1", any_role)
    others = {f"{one} + {other}": visit.link("", first=one, second=other) for one, other in pairs if one}
    if not typed1 or not typed2:
        visit.notice("Type two words", "Things and people work best.", links=others)
        return
    words = kb.word(typed1), kb.word(typed2)
    with kb.recording() as asked:
        rows = kb.why(*words, _SHOWN, roles=None if any_role else (role1, role2), any_role=any_role)
    swapped = visit.here(first=words[1], second=words[0], why="")
    if not rows:
        visit.notice(
            f"No verb joins “{words[0]}” and “{words[1]}”{'' if any_role else ' in these roles'}",
            "A verb is listed when each word, or a word like it, has been seen with that verb. More text finds more.",
            links=others if any_role else {"Try any role": visit.here(any="true"), "Swap the words": swapped},
        )
        return
    records = [
        {field.name: getattr(row, field.name) for field in fields(Mesh)}
        | {"count1": row.first.count, "weight1": row.first.weight}
        | {"count2": row.second.count, "weight2": row.second.weight}
        for row in rows
    ]
    visit.show(
        "mesh",
        words=words,
        unseen=[word for word in dict.fromkeys(words) if kb.inferred(word)],
        joins=rows,
        reasons=next((row for row in rows if row.predicate == st.query_params.get("why")), rows[0]),
        swapped=swapped,
        others=others,
        takeaway=takeaway("mesh", records, asked, "mesh", "mesh_any_role"),
    )
