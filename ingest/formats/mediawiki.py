"""MediaWiki XML dumps: the prose of each article's latest revision."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree import ElementTree

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from afford.ingest.formats.stream import Stream
from afford.store.errors import BadInput
from afford.store.records import Document

_NOT_PROSE = frozenset(
    "ref references table gallery math chem ce code pre source syntaxhighlight timeline imagemap score hiero "
    "templatedata graph".split()
)
_NOT_A_LINK = re.compile(r"\s*(?:(?i:file|image|media|category)|[a-z]{2,3}(?:-[a-z]+)*|simple)\s*:")
_BACK_MATTER = frozenset(("references", "external links", "see also", "further reading", "bibliography", "sources"))
# Bold and italic quotes, magic words, table rows that did not parse, and emptied brackets.
_RESIDUE = re.compile(r"'{2,}|__[A-Z]+__|^(?:\{\||[|!]).*$| ?\([\s,;]*\)", re.MULTILINE)


def read(stream: Stream) -> Iterator[Document]:
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser(("start", "end"))
    root, markup = None, ""
    try:
        for piece in stream.pieces():
            parser.feed(piece)
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, ElementTree.Element)
                name = element.tag.rpartition("}")[2]
                if root is None:
                    if name != "mediawiki":
                        raise BadInput(f"it is XML, but not a MediaWiki dump (its root is <{name}>)")
                    root = element
                elif event == "end" and name == "revision":
                    markup = element.findtext("{*}text") or ""
                    element.clear()
                elif event == "end" and name == "page":
                    if element.findtext("{*}ns", "0") == "0" and element.find("{*}redirect") is None:
                        yield Document(
                            prose(markup), element.findtext("{*}title", ""), {"id": element.findtext("{*}id")}
                        )
                    else:
                        yield Document("")  # counted as having no prose
                    markup = ""
                    root.clear()
        parser.close()
    except ElementTree.ParseError as error:
        raise BadInput(f"it is truncated or is not valid XML ({error})") from error


def prose(markup: str) -> str:
    parts = []
    skipping = False
    for node in mwparserfromhell.parse(markup, skip_style_tags=True).nodes:
        if isinstance(node, nodes.Heading):
            skipping = node.title.strip().lower() in _BACK_MATTER or (skipping and node.level > 2)
            parts.append("\n\n")
        elif not skipping:
            parts.append(_visible(node))
    return _RESIDUE.sub("", "".join(parts))


def _all_visible(code: Wikicode | None) -> str:
    return "".join(map(_visible, code.nodes)) if code else ""


def _visible(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return str(node.value)
        case nodes.HTMLEntity():
            return str(node.normalize())
        case nodes.Wikilink() if not _NOT_A_LINK.match(str(node.title)):
            return _all_visible(node.text or node.title)
        case nodes.ExternalLink():
            return _all_visible(node.title)
        case nodes.Tag() if (name := str(node.tag).lower()) not in _NOT_PROSE:
            return ("\n\n" if name in ("li", "dd", "dt", "br", "p") else "") + _all_visible(node.contents)
    return ""
