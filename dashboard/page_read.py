"""Read: a text's roles, its pronouns, and its focus word by word."""

from __future__ import annotations

import threading

import streamlit as st

import afford
from afford.dashboard import passages
from afford.dashboard.visit import Visit, takeaway

LONGEST = 3000  # characters; the address must hold them
_ONE_AT_A_TIME = threading.Lock()
_EXAMPLES = {
    "The doctor": "The doctor poured some tea into a cup. She drank it slowly. Then she washed the cup and dried it.",
    "The farmer": "The farmer bought two horses at the market. They were hungry, so he fed them.",
    "The dog": "A dog chased the children across the park. They climbed a tree, and it barked at them.",
}


def draw(visit: Visit) -> None:
    kb = visit.kb
    text = st.text_area("English text", next(iter(_EXAMPLES.values())), 90, key="text", bind="query-params")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Read", type="primary")
        visit.show("read_examples", links={name: visit.link("read", text=own) for name, own in _EXAMPLES.items()})
    if not text.strip() or len(text) > LONGEST:
        visit.notice(
            f"Paste up to {LONGEST:,} characters",
            f"This has {len(text):,}. For longer texts, run `afford label` and `afford resolve`.",
        )
        return
    with st.spinner("Reading…"), _ONE_AT_A_TIME:
        sentences, trace = afford.label(text), afford.trace(text, kb)
    events = passages.events(sentences)
    roles = [
        {"event": number, "verb": event.verb, "negated": event.negated, "label": part.label, "words": part.text}
        for number, event in enumerate(events, 1)
        for part in event.parts
    ]
    pronouns = [
        {
            "pronoun": pronoun.text,
            "start": pronoun.start,
            "antecedent": pronoun.antecedent and pronoun.antecedent.text,
            "antecedent_start": pronoun.antecedent and pronoun.antecedent.start,
            "confidence": pronoun.confidence,
        }
        for pronoun in trace.pronouns
    ]
    focus = [
        {"word": step.word, "start": step.start, "focus": kind, "on": name, "activation": activation}
        for step in trace.steps
        for kind in passages.FOCI
        for name, activation in getattr(step, kind).items()
    ]
    visit.show(
        "read",
        events=events,
        pieces=passages.linked(text, trace.pronouns),
        pronouns=trace.pronouns,
        staves=passages.staves(trace.steps),
        roles_takeaway=takeaway("roles", roles),
        pronouns_takeaway=takeaway("pronouns", pronouns),
        focus_takeaway=takeaway("focus", focus),
    )
