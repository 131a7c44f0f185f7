"""Verb: the words that fill each of its roles."""

from __future__ import annotations

import re

import streamlit as st

from afford.dashboard.examples import examples
from afford.dashboard.sentences import has_sentences, sentences
from afford.dashboard.visit import Visit, takeaway
from afford.dashboard.wording import MEANINGS, verb_of
from afford.queries.results import RoleOfVerb

_FILLERS, _ROLES = 8, 6
_ALWAYS = ("ARG0", "ARG1", "ARGM-LOC", "ARGM-MNR")


def _main_roles(known: list[RoleOfVerb]) -> list[RoleOfVerb]:
    """Who, what, where and how, and then the commonest, in the order of `MEANINGS`."""
    chosen = sorted((role for role in known if role.arg in MEANINGS), key=lambda role: role.arg not in _ALWAYS)
    return sorted(chosen[:_ROLES], key=lambda role: list(MEANINGS).index(role.arg))


def draw(visit: Visit) -> None:
    kb = visit.kb
    columns = st.columns([1, 1, 2], vertical_alignment="bottom")
    with columns[0]:
        typed = visit.field("Verb", "verb", examples(kb).verb)
    with columns[1]:
        after = visit.field("Followed by", "after", placeholder="any preposition, or none")
    every = columns[2].toggle("Rarer roles too", key="all", bind="query-params")
    if not typed:
        visit.notice("Type a verb", "Any form will do, with its particle if it has one: cut, sold, gave up.")
        return
    known = kb.verb(typed)
    verb, preposition = verb_of(known[0].role), " ".join(re.findall(r"\w+", after.lower()))
    phrase = f"{verb.replace(' ', '_')} {preposition}"
    roles = known if every else _main_roles(known)
    with kb.recording() as asked:
        if preposition:
            rows = kb.fillers(phrase, 3 * _FILLERS)
            # "cut out of" is read as the verb "cut out", and "of".
            cards = [("", f"{verb} {preposition}".removeprefix(f"{verb_of(row.role)} "), rows) for row in rows[:1]]
        else:
            cards = [(role.role, role.usual, kb.fillers(role.role, _FILLERS)) for role in roles]
    fillers = [(row, usual) for _, usual, rows in cards for row in rows]
    if not fillers:
        visit.notice(
            f"Nothing was found for “{f'{verb} {preposition}'.strip()}”",
            "Pronouns and numbers are left out, and the text gave this verb no other word there.",
            links={f"All of “{verb}”": visit.link("verb", verb=verb, all="true")} if preposition or not every else {},
        )
        return
    opened, evidence = (st.query_params.get("filler"), st.query_params.get("role")), has_sentences(kb)
    wanted = [(row.word, row.role, usual) for row, usual in fillers if evidence and (row.word, row.role) == opened]
    visit.show(
        "verb",
        verb=verb,
        uses=sum(role.count for role in known),
        cards=[card for card in cards if card[2]],
        evidence=evidence,
        sentences=sentences(kb, *wanted[0], phrase if preposition else "") if wanted else None,
        takeaway=takeaway("fillers", [vars(row) for row, _ in fillers], asked, "fillers", "fillers_after"),
    )
