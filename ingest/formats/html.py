"""HTML: the prose of a page, without its menus, scripts and code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from afford.ingest.formats.stream import LONGEST_RECORD, Stream
from afford.store.errors import BadInput
from afford.store.records import Document

DEEPEST = 5000
_NOT_PROSE = (
    "script, style, noscript, template, svg, math, iframe, nav, menu, aside, footer, body > header, pre, textarea, "
    "select, button, label, dialog, rt, [hidden], [aria-hidden=true i], [role=navigation i], [role=menu i], "
    "[role=banner i], [role=contentinfo i], sup:has(a), .nav, .navbar, .menu, .sidebar, .breadcrumb, .footer, "
    ".footnote-backref, #nav, #menu, #sidebar, #footer"
)
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr q s samp small span strong sub sup "
    "time tt u var wbr o:p -comment".split()
)
_WRITTEN_REPLACEMENT = re.compile(rb"\xef\xbf\xbd|&#65533;|&#xfffd;", re.IGNORECASE)
_CONTAINER = re.compile(rb"<(/?)(?:div|span|ul|ol|table|blockquote|section)\b", re.IGNORECASE)


def read(stream: Stream) -> Iterator[Document]:
    data = stream.binary(LONGEST_RECORD)
    _check_depth(data)
    page = LexborHTMLParser(data, encoding=True)
    title = page.css_first("title")
    text = prose(page)
    if "\ufffd" in text and not _WRITTEN_REPLACEMENT.search(data):
        raise BadInput("its bytes are not in the encoding it declares. Save it as UTF-8, or correct its <meta charset>")
    if b"<\0" in data[:2000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise BadInput("it is UTF-16 with no byte-order mark. Save it as UTF-8")
    yield Document(text, (title.text() if title else "") or stream.title)


def _check_depth(data: bytes) -> None:
    """Before parsing, which takes time in the square of the depth."""
    depth = 0
    for tag in _CONTAINER.finditer(data):
        depth = max(0, depth + (-1 if tag[1] else 1))
        if depth > DEEPEST:
            raise BadInput(f"it nests elements over the limit of {DEEPEST:,} deep")


def prose(page: LexborHTMLParser) -> str:
    skipped = {
        node.mem_id for node in page.css(_NOT_PROSE) if node.tag != "body" and not node.css_first("main, article")
    }
    blocks: list[list[tuple[str, bool]]] = [[]]
    # None marks the end of a block element.
    waiting: list[tuple[LexborNode | None, bool]] = [(page.body, False)]
    while waiting:
        node, linked = waiting.pop()
        if node is None:
            blocks.append([])
        elif node.tag == "-text":
            blocks[-1].append((re.sub(r"\s+", " ", node.text_content or ""), linked))
        elif node.tag == "br":
            blocks[-1].append(("\n", False))
        else:
            if node.tag not in _INLINE:
                blocks.append([])
                waiting.append((None, False))
            if node.mem_id not in skipped:
                linked = linked or (node.tag == "a" and "href" in node.attributes)
                waiting += [(child, linked) for child in reversed(list(node.iter(include_text=True)))]
    # A block whose every word is a link is a menu.
    kept = (block for block in blocks if any(not linked and re.search(r"\w", text) for text, linked in block))
    return "\n\n".join("".join(text for text, _ in block) for block in kept)
