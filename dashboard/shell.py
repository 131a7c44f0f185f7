"""What every page shares: the header, and plain words when a question cannot be answered."""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import streamlit as st

from afford import AffordError, UnknownWord
from afford.dashboard import page_build, page_compare, page_cypher, page_map, page_mesh, page_read, page_verb, page_word
from afford.dashboard.library import Library
from afford.dashboard.rendering import DATA
from afford.dashboard.visit import Visit


class Page(NamedTuple):
    title: str
    question: str
    draw: Callable[[Visit], None]


PAGES = {
    "": Page("Mesh", "Which verbs could join two words?", page_mesh.draw),
    "word": Page("Word", "What does a thing do, and what is done to it?", page_word.draw),
    "verb": Page("Verb", "Who does it, to what, where and how?", page_verb.draw),
    "compare": Page("Compare", "What do two words share, and what sets them apart?", page_compare.draw),
    "map": Page("Map", "Which words play the same parts?", page_map.draw),
    "read": Page("Read", "Who does what in this text, and who is “she”?", page_read.draw),
    "build": Page("Build", "Bring your own text", page_build.draw),
    "cypher": Page("Cypher", "Ask the graph in its own language", page_cypher.draw),
}


def show(library: Library) -> None:
    st.set_page_config(layout="wide", page_icon=DATA / "icon.svg")
    pages = [
        st.Page(
            partial(_draw, library, path), title=f"{page.title} · afford", url_path=path or "mesh", default=not path
        )
        for path, page in PAGES.items()
    ]
    # Streamlit's own menu would drop the knowledge base from the address.
    st.navigation(pages, position="hidden").run()
    page_map.prepare(library)


def _draw(library: Library, path: str) -> None:
    visit = Visit(library, path)
    switches = {"build": visit.settings.build_on, "cypher": visit.settings.cypher_on}
    visit.show("header", page=PAGES[path], pages={key: page for key, page in PAGES.items() if switches.get(key, True)})
    if not switches.get(path, True):
        visit.notice(
            f"{PAGES[path].title} is off here",
            f"This dashboard is open to other machines. Whoever runs it can turn the page on with --allow-{path}.",
        )
    elif visit.key not in visit.entries:
        visit.notice(
            "That knowledge base is not here",
            "One made from uploaded files opens only in the browser that uploaded them, until it is deleted.",
            links={f"Open {visit.entries[''].name}": visit.here(kb="")},
        )
    else:
        try:
            PAGES[path].draw(visit)
        except UnknownWord as unknown:
            visit.suggest(unknown)
        except AffordError as error:
            logging.getLogger("afford").warning("%s", error)  # it may name paths and hosts, so not on the page
            visit.notice(
                "The knowledge base is not answering",
                "Its database may be stopped, or still loading. This page will carry on by itself when it is back.",
                "The terminal that runs the dashboard has the details.",
            )
            st.session_state["waited"] = False
            _await_return(visit)


@st.fragment(run_every=2)
def _await_return(visit: Visit) -> None:
    if st.session_state["waited"]:
        with suppress(AffordError):
            visit.entries[visit.key].open().info()
            st.rerun()
    st.session_state["waited"] = True
