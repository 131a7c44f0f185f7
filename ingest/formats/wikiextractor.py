"""WikiExtractor's output: <doc id=… title=…> blocks, with a paragraph to a line."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from afford.ingest.formats.stream import Stream
from afford.store.errors import BadInput
from afford.store.records import Document

_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?= \w+="|>\s*$)')
_TAG = re.compile(r"</?[a-z][^<>]{0,500}>")


def read(stream: Stream) -> Iterator[Document]:
    attributes: dict[str, object] | None = None
    lines: list[str] = []
    for line in stream.lines():
        if line.startswith("<doc "):
            attributes, lines = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(line[:5000])}, []
        elif attributes is not None and line.startswith("</doc>"):
            title = str(attributes.pop("title", stream.title))
            yield Document("\n".join(lines[1:] if lines and lines[0].strip() == title else lines), title, attributes)
            attributes = None
        elif attributes is not None:
            lines.append(_TAG.sub("", html.unescape(line)))
    if attributes is not None:
        raise BadInput("it is truncated: its last <doc> is never closed")
