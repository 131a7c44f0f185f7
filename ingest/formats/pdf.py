"""PDF with a text layer."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

import pypdfium2

from afford.ingest.formats.stream import Stream
from afford.store.errors import BadInput
from afford.store.records import Document


def read(stream: Stream) -> Iterator[Document]:
    try:
        with pypdfium2.PdfDocument(stream.binary()) as file:
            title = file.get_metadata_value("Title")
            # PDFium marks a word hyphenated at the margin with one of these.
            texts = [re.sub("[\x02\ufffe](?:\r\n)?", "", page.get_textpage().get_text_bounded()) for page in file]
    except pypdfium2.PdfiumError as error:
        raise BadInput(f"it is not a readable PDF ({error})") from error
    pages = [text.strip().splitlines() for text in texts if text.strip()]
    if not pages:
        raise BadInput("the PDF has no text layer. Run OCR on it first")
    yield Document("\n".join(_without_running_heads(pages)), title or stream.title)


def _without_running_heads(pages: list[list[str]]) -> Iterator[str]:
    """Page numbers and repeated headers would otherwise land inside sentences."""

    def pattern(line: str) -> str:
        return re.sub(r"\d+", "0", line.strip())

    seen = Counter(edge for page in pages for edge in {pattern(page[0]), pattern(page[-1])})
    running = {"0"} | {edge for edge, count in seen.items() if count > max(1, len(pages) // 3) and edge[-1:] != "."}
    for page in pages:
        for index, line in enumerate(page):
            if index not in (0, len(page) - 1) or pattern(line) not in running:
                yield line
