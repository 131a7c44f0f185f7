"""Word: a sketch of its roles, and its nearest words."""

from __future__ import annotations

import streamlit as st

from afford.dashboard.examples import examples
from afford.dashboard.sentences import has_sentences, sentences
from afford.dashboard.visit import Visit, takeaway
from afford.dashboard.wording import GROUPS, group_of

_ROLES, _NEIGHBOURS = 8, 10


def draw(visit: Visit) -> None:
    kb = visit.kb
    with st.columns([1, 3])[0]:
        typed = visit.field("Word", "word", examples(kb).word)
    if not typed:
        visit.notice("Type a word", "A thing or a person works best, in the singular or the plural.")
        return
    word = kb.word(typed)
    with kb.recording() as asked:
        roles = kb.roles(word)
        nearest = {basis: kb.similar(word, _NEIGHBOURS, by=basis) for basis in ("roles", "vectors")}
    usual = {row.role: row.usual for row in roles}
    groups = {title: [row for row in roles if group_of(row.role) == title][:_ROLES] for title in GROUPS}
    opened, evidence = st.query_params.get("role", ""), has_sentences(kb)
    neighbours = [
        {"by": basis, "word": row.word, "cosine": row.score, "shared": " ".join(row.shared)}
        for basis, rows in nearest.items()
        for row in rows
    ]
    visit.show(
        "word",
        word=word,
        unseen=[word] if kb.inferred(word) else [],
        roles=roles,
        groups={title: rows for title, rows in groups.items() if rows},
        usual=usual,
        nearest=nearest,
        evidence=evidence,
        sentences=sentences(kb, word, opened, usual[opened]) if evidence and opened in usual else None,
        roles_takeaway=takeaway("roles", map(vars, roles), asked, "roles"),
        nearest_takeaway=takeaway("similar", neighbours, asked, "similar"),
    )
