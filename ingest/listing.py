"""Read sources, noting which documents each lists, and pass on only the text that is not yet labelled."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from afford.ingest.formats.stream import ReadOptions
from afford.ingest.shards import Passage, document_id, passages
from afford.ingest.sources import STDIN, STRINGS, Source
from afford.store.errors import BadInput
from afford.store.pending import PassageKey


class Entry(NamedTuple):
    """A row of the documents table."""

    id: str
    source: str
    title: str
    metadata: str


class Listing:
    def __init__(self, entries: Iterable[Entry], pending: Iterable[PassageKey], left_out: Counter[str]) -> None:
        self._sources: dict[str, dict[str, Entry]] = {}
        for entry in entries:
            self._sources.setdefault(entry.source, {})[entry.id] = entry
        self._earlier = {name: set(listed) for name, listed in self._sources.items()}
        self._left_out = left_out
        self._pending = {key[:2] for key in pending}
        self.labelled = self.documents()
        self.order: dict[tuple[str, int], int] = {}  # of the passages that this build adds
        self.finished: set[str] = set()
        self.failures: list[str] = []
        self.found_prose = False
        self.position = 0  # bytes read

    def entries(self) -> list[Entry]:
        return [entry for listed in self._sources.values() for entry in listed.values()]

    def documents(self) -> set[str]:
        return {identifier for listed in self._sources.values() for identifier in listed}

    def unlabelled(self, parts: Iterable[Passage]) -> Iterator[Passage]:
        for passage in parts:
            key = passage.key[:2]
            if key not in self.order:
                self.order[key] = len(self.order)
                if key not in self._pending:
                    yield passage

    def read(self, sources: list[Source], options: ReadOptions) -> Iterator[Passage]:
        before = 0
        for source in sources:
            listed: dict[str, Entry] = {}
            try:
                for document in source.documents(options, self._left_out):
                    self.position = before + source.position()
                    identifier = document_id(document)
                    metadata = json.dumps(document.metadata, default=str)
                    listed.setdefault(identifier, Entry(identifier, source.name, document.title, metadata))
                    if identifier in self.labelled or (identifier, 0) in self.order:
                        self._left_out["documents already there"] += 1
                    else:
                        yield from self.unlabelled(passages(identifier, source.name, document))
            except BadInput as error:
                self.failures.append(f"{source.path or source.name}: {error}")
            else:
                self._relist(source.name, listed)
            before += source.size
        self._forget_renamed()

    def _relist(self, name: str, listed: dict[str, Entry]) -> None:
        only_adds = name in (STDIN, STRINGS)
        self._sources[name] = self._sources.get(name, {}) | listed if only_adds else listed
        self.finished.add(name)
        self.found_prose |= bool(listed)

    def _forget_renamed(self) -> None:
        """A vanished file whose documents a newly seen file lists was renamed; a later edit must replace both."""
        fresh = {
            key for name in self.finished - {STDIN, STRINGS} if name not in self._earlier for key in self._sources[name]
        }
        for name, documents in self._earlier.items():
            if name not in (STDIN, STRINGS) and documents <= fresh and not Path(name).exists():
                del self._sources[name]

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            del self._sources[name]

    def sources(self) -> list[str]:
        return list(self._sources)
