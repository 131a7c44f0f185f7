"""Compare: two words, or one word in two knowledge bases."""

from __future__ import annotations

import streamlit as st

from afford import UnknownWord
from afford.dashboard.examples import examples
from afford.dashboard.visit import Visit, takeaway

_SHOWN = 12


def draw(visit: Visit) -> None:
    kb, example = visit.kb, examples(visit.kb)
    others = {key or "1": entry.name for key, entry in visit.entries.items() if key != visit.key}
    against = st.query_params.get("against", "")
    against = against if against in others else ""
    columns = st.columns([1, 1, 2], vertical_alignment="bottom")
    with columns[0]:
        typed1 = visit.field("Word" if against else "First word", "left", example.word)
    with columns[1]:
        typed2 = typed1 if against else visit.field("Second word", "right", example.similar)
    with columns[2]:
        visit.show("compare_choice", against=against, others=others)
    if not typed1 or not typed2:
        visit.notice("Type a word in each box", "Near relations show most: tea and coffee, king and queen.")
        return
    other = visit.open("" if against == "1" else against) if against else kb
    word1 = kb.word(typed1)
    try:
        word2 = other.word(word1 if against else typed2)
    except UnknownWord:
        if not against:
            raise
        visit.notice(f"“{word1}” is not in {others[against]}", "A comparison needs the word on both sides.")
        return
    with kb.recording() as asked:
        rows = kb.compare(word1, top=_SHOWN, against=other) if against else kb.compare(word1, word2, _SHOWN)
    if not rows:
        visit.notice("There is nothing to compare", f"Neither text has “{word1}” in any role.")
        return
    sides = kb.roles(word1), other.roles(word2)
    # Counts from corpora of different sizes are drawn as shares of the word's uses.
    totals = [max(1, sum(row.count for row in side)) if against else 1 for side in sides]
    visit.show(
        "compare",
        words=(word1, word2),
        names=(visit.entries[visit.key].name, others[against]) if against else (word1, word2),
        unseen=[word for word in dict.fromkeys((word1, word2)) if kb.inferred(word)] if not against else [],
        against=against,
        rows=rows,
        totals=totals,
        longest=max(max(row.first / totals[0], row.second / totals[1]) for row in rows),
        edges=[{row.role: row for row in side} for side in sides],
        similarity=None if against else kb.similarity(word1, word2, by="roles"),
        takeaway=takeaway("compare", map(vars, rows), asked, "compare", "roles"),
    )
