"""Map: the commonest nouns, placed by their roles."""

from __future__ import annotations

import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
import streamlit as st

from afford import AffordError, KnowledgeBase
from afford.dashboard.library import Library
from afford.dashboard.projection import project
from afford.dashboard.visit import Takeaway, Visit, takeaway
from afford.dashboard.wording import GROUPS, group_of

_WORDS, _NEIGHBOURS = 2500, 10
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Atlas:
    places: list[dict[str, Any]]  # commonest first
    takeaway: Takeaway


@cache
def prepare(library: Library) -> None:
    """Once, while the first visitor reads the first page."""

    def draw_served() -> None:
        with suppress(AffordError):  # the page will say so
            atlas(library.entries("")[""].open())

    threading.Thread(target=draw_served).start()


def atlas(kb: KnowledgeBase) -> Atlas:
    build = kb.info().build
    with _ONE_AT_A_TIME:
        return _atlas(kb, build)


@lru_cache(maxsize=8)
def _atlas(kb: KnowledgeBase, build: str) -> Atlas:
    with kb.recording() as asked:
        words = [row for row in kb.words(_WORDS) if row.count]
    matrix = kb.matrix(row.word for row in words)
    places = []
    if matrix.roles:
        titles = list(GROUPS)
        uses = matrix.counts @ np.eye(len(titles))[[titles.index(group_of(role)) for role in matrix.roles]]
        shares = uses / np.maximum(1, uses.sum(axis=1, keepdims=True))
        typical = (shares - shares.mean(axis=0)).argmax(axis=1)
        places = [
            {"word": row.word, "count": row.count, "x": round(x, 4), "y": round(y, 4), "typical": titles[group]}
            for row, (x, y), group in zip(words, project(matrix.weights).tolist(), typical, strict=True)
        ]
    return Atlas(places, takeaway("map", places, asked, "words"))


def draw(visit: Visit) -> None:
    kb = visit.kb
    with st.columns([1, 3])[0]:
        typed = visit.field("Find a word", "find", placeholder="such as tea")
    with st.spinner("Drawing the map. This is done once, and takes a few seconds."):
        drawn = atlas(kb)
    if not drawn.places:
        visit.notice("There is nothing to map", "This knowledge base has no common nouns in any role.")
        return
    word = typed and kb.word(typed)
    titles = list(GROUPS)
    visit.show(
        "map",
        word=word,
        unseen=[word] if word and kb.inferred(word) else [],
        on_map=any(place["word"] == word for place in drawn.places),
        nearest=[row.word for row in kb.similar(word, _NEIGHBOURS)] if word else [],
        points=[[place["word"], place["x"], place["y"], titles.index(place["typical"])] for place in drawn.places],
        groups=titles,
        takeaway=drawn.takeaway,
    )
