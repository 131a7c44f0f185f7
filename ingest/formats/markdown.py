"""Markdown, by way of HTML."""

from __future__ import annotations

from collections.abc import Iterator

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from selectolax.lexbor import LexborHTMLParser

from afford.ingest.formats.html import prose
from afford.ingest.formats.stream import Stream
from afford.store.records import Document


def read(stream: Stream) -> Iterator[Document]:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    page = LexborHTMLParser(parser.use(front_matter_plugin).use(footnote_plugin).render(stream.text()))
    heading = page.css_first("h1")
    yield Document(prose(page), heading.text() if heading else stream.title)
