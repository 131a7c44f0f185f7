"""The knowledge bases that a visitor may open. Addresses name them by key, never by path."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from urllib.parse import urlsplit

import afford
from afford import KnowledgeBase
from afford.dashboard.builds import Builds
from afford.dashboard.settings import Settings

_STARTER = "Starter graph"


@dataclass(frozen=True)
class Entry:
    name: str
    open: Callable[[], KnowledgeBase]
    browser: str = ""  # the address of its Neo4j Browser


# One that falls out of the cache closes itself when its last question ends.
@lru_cache(maxsize=8)
def _opened(folder: Path | None) -> KnowledgeBase:
    return afford.load(folder)


class Library:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.builds = settings, Builds(settings.builds)
        served = afford.load(settings.kb, neo4j=settings.neo4j, prefix=settings.prefix)
        name = _name(settings.kb) if settings.kb else "Neo4j" if settings.neo4j else _STARTER
        self._common = {"": Entry(name, lambda: served, _browser(settings))}
        for number, folder in enumerate(settings.against, 2):
            self._common[str(number)] = Entry(_name(folder), partial(_opened, Path(folder)))
            self._common[str(number)].open()  # a wrong folder stops us now, not a visitor later
        if settings.kb or settings.neo4j:
            self._common["starter"] = Entry(_STARTER, partial(_opened, None))

    def entries(self, visitor: str) -> dict[str, Entry]:
        own = self.builds.of(visitor) if self.settings.build_on else []
        return self._common | {
            build.key: Entry(build.name, partial(_opened, build.kb)) for build in own if build.state == "done"
        }


def _name(folder: str) -> str:
    return Path(folder).expanduser().resolve().name


def _browser(settings: Settings) -> str:
    if not settings.neo4j or settings.neo4j_browser or not settings.private:
        return (settings.neo4j and settings.neo4j_browser) or ""
    address = urlsplit(settings.neo4j)
    if address.hostname in ("localhost", "127.0.0.1"):
        for server in afford.neo4j.status():
            if server.running and urlsplit(server.bolt).port == (address.port or 7687):
                return server.browser
    return f"http://{address.hostname}:7474/browser/"
