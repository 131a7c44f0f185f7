"""One drawing of one page: whose it is, which knowledge base it asks, and how it shows results."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, urlencode

import streamlit as st

from afford import KnowledgeBase, UnknownWord, console
from afford.dashboard import rendering
from afford.dashboard.gate import COOKIE, VISITOR
from afford.dashboard.library import Library
from afford.dashboard.spreadsheets import to_csv
from afford.queries.results import Statement


@dataclass(frozen=True)
class Takeaway:
    """What a result offers besides its picture."""

    name: str
    csv: str  # a data: URL
    cypher: list[str]


def takeaway(
    name: str, rows: Iterable[Mapping[str, object]], asked: Iterable[Statement] = (), *questions: str
) -> Takeaway:
    """Of the statements that were `asked`, only those of the named `questions` are worth showing."""
    records = list(rows)
    cypher = [console.with_values(one.cypher, one.parameters).strip() for one in asked if one.name in questions]
    columns = list(records[0]) if records else []
    return table_takeaway(name, columns, [row.values() for row in records], list(dict.fromkeys(cypher)))


def table_takeaway(name: str, columns: Sequence[str], rows: Iterable[Iterable[object]], cypher: list[str]) -> Takeaway:
    return Takeaway(name, f"data:text/csv;base64,{b64encode(to_csv(columns, rows)).decode()}", cypher)


class Visit:
    def __init__(self, library: Library, page: str) -> None:
        self.library, self.settings, self.page = library, library.settings, page
        cookie = st.context.cookies.get(COOKIE, "")
        self.visitor = cookie if VISITOR.fullmatch(cookie) else ""
        self.entries = library.entries(self.visitor)
        self.key = st.query_params.get("kb", "")
        self._fields: dict[str, str] = {}

    def open(self, key: str) -> KnowledgeBase:
        with st.spinner("Opening the knowledge base. The first time can take a minute."):
            return self.entries[key].open()

    @cached_property
    def kb(self) -> KnowledgeBase:
        return self.open(self.key)

    def link(self, page: str, **parameters: object) -> str:
        """Relative, and in the same knowledge base unless `kb` is given."""
        query = urlencode({name: value for name, value in ({"kb": self.key} | parameters).items() if value != ""})
        return f"./{page}{'?' if query else ''}{query}"

    def here(self, **changes: object) -> str:
        return self.link(self.page, **(st.query_params.to_dict() | changes))

    def browser_link(self, cypher: str) -> str:
        browser = self.entries[self.key].browser if self.key in self.entries else ""
        return browser and f"{browser}?{urlencode({'cmd': 'edit', 'arg': cypher}, quote_via=quote)}"

    def show(self, template: str, key: str = "", **context: object) -> None:
        rendering.mount(rendering.html(template, visit=self, **context), key or template)

    def notice(self, title: str, *lines: str, links: Mapping[str, str] | None = None) -> None:
        self.show("notice", title=title, lines=lines, links=links or {})

    def field(self, label: str, key: str, default: str = "", placeholder: str = "") -> str:
        """A text box that is kept in the address. No two pages may share a key: Streamlit drops it between them."""
        typed = st.text_input(
            label, default, 200, key, autocomplete="off", placeholder=placeholder, bind="query-params"
        )
        self._fields[key] = typed.strip()
        return typed.strip()

    def suggest(self, unknown: UnknownWord) -> None:
        key = next((key for key, typed in self._fields.items() if typed == unknown.word), None)
        links = {word.replace("_", " "): self.here(**{key: word}) for word in unknown.suggestions} if key else {}
        advice = "Did you mean one of these?" if links else "Check the spelling, or try a commoner word."
        self.notice(f"“{unknown.word}” is not in this knowledge base", advice, links=links)
