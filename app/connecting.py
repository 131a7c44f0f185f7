"""Where a knowledge base's questions go: the folder's own graph file, or a Neo4j server."""

from __future__ import annotations

import threading
from pathlib import Path

from afford import queries
from afford.asking import Asking
from afford.store import manifest
from afford.store.errors import AffordError, os_errors_explained


class Local:
    """Follows the folder: after a build finishes, the next question is answered from it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._opened: tuple[object, Asking] | None = None

    def _version(self) -> object:
        try:
            status = (self._root / manifest.NAME).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def asking(self) -> Asking:
        from afford.graph_schema.embedded import EmbeddedGraph

        with self._lock:
            while (version := self._version()) != (self._opened[0] if self._opened else False):
                current = manifest.read_manifest(self._root)
                try:
                    with os_errors_explained():
                        graph = EmbeddedGraph(self._root, current)
                except AffordError:
                    if version == self._version():  # otherwise a build replaced the files as we opened them
                        raise
                else:
                    about = graph.run(queries.text("info"), {})[0]["about"]
                    self._opened = version, Asking(graph, about)
            assert self._opened
            return self._opened[1]

    def close(self) -> None:
        if self._opened:
            self._opened[1].graph.close()
        self._opened = None


class Remote:
    def __init__(self, uri: str, prefix: str | None, kb: str | None) -> None:
        from afford.graph_schema.bolt import Neo4jGraph

        self._graph, self._prefix, self._kb = Neo4jGraph(uri), prefix, kb
        self._last: tuple[str, Asking] | None = None

    def asking(self) -> Asking:
        """Asked before each question, so that a load in progress is never served."""
        loaded = self._graph.run(queries.text("info"), {})
        matches = [row for row in loaded if self._prefix in (None, row["prefix"]) and self._kb in (None, row["kb"])]
        if not matches:
            raise AffordError(f"{self._graph.uri} does not hold that knowledge base. Run `afford neo4j load --kb DIR`.")
        if len(matches) > 1 and matches[0]["prefix"]:
            prefixes = ", ".join(row["prefix"] for row in matches)
            raise AffordError(f"{self._graph.uri} holds several knowledge bases. Pass --prefix with one of {prefixes}.")
        if not matches[0]["complete"]:
            raise AffordError(
                f"The load into {self._graph.uri} is not complete. Wait for it, or run `afford neo4j load` again."
            )
        self._graph.prefix = matches[0]["prefix"]
        if not self._last or self._last[0] != matches[0]["about"]:
            self._last = matches[0]["about"], Asking(self._graph, matches[0]["about"])
        return self._last[1]

    def close(self) -> None:
        self._graph.close()
