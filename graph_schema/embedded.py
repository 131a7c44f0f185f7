"""Asking the embedded engine, Ladybug."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ladybug

from afford.graph_schema.embedded_files import EDGES, GRAPH, open_database, sound_folder
from afford.graph_schema.schema import cypher_failed
from afford.store.errors import AffordError, os_errors_explained
from afford.store.manifest import Manifest

if TYPE_CHECKING:
    import pyarrow as pa

    from afford.graph_schema.edge_array import EdgeArray

_EVERY_CORE = 0


class EmbeddedGraph:
    prefix = ""

    def __init__(self, root: Path, manifest: Manifest) -> None:
        self._root, self._manifest, self._local = root, manifest, threading.local()
        try:
            self._open(suspect=False)
        except RuntimeError:
            try:
                self._open(suspect=True)
            except RuntimeError as error:
                raise AffordError(f"Could not open {self.path}: {error}") from error

    def _open(self, suspect: bool) -> None:
        self.path = sound_folder(self._root, self._manifest, suspect=suspect) / GRAPH
        self.database = open_database(self.path, self._manifest.tables(self._root), read_only=True)

    @cached_property
    def edge_array(self) -> EdgeArray:
        from afford.graph_schema.edge_array import EdgeArray
        from afford.store.tables import Tables

        with os_errors_explained():
            return EdgeArray(self.path.with_name(EDGES), Tables.of(self._root, self._manifest))

    @contextmanager
    def _result(self, query: str, parameters: dict[str, Any], threads: int) -> Iterator[Any]:
        connections = vars(self._local).setdefault("connections", {})
        if threads not in connections:
            connections[threads] = ladybug.Connection(self.database, threads)
        try:
            result = connections[threads].execute(query, parameters)
            with result[-1] if isinstance(result, list) else result as last:
                yield last
        except (RuntimeError, TypeError, UnicodeError) as error:
            raise cypher_failed(error) from error

    def run(self, query: str, parameters: dict[str, Any], threads: int = _EVERY_CORE) -> list[dict[str, Any]]:
        with self._result(query, parameters, threads) as result:
            names = result.get_column_names()
            return [dict(zip(names, map(_plain, row), strict=True)) for row in result.get_all()]

    def look_up(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        # Handing so little work to other threads costs more than doing it. A plan is kept only if its LIMIT is fixed.
        others = {name: value for name, value in parameters.items() if name != "top"}
        return self.run(query.replace("$top", f"{parameters.get('top', 0):d}"), others, threads=1)

    def table(self, query: str, parameters: dict[str, Any]) -> pa.Table:
        with self._result(query, parameters, _EVERY_CORE) as result:
            return result.get_as_arrow()

    def close(self) -> None:
        self.database.close()


def _plain(value: Any) -> Any:
    """As Neo4j would give it: whole numbers as int, and nodes as their properties."""
    if isinstance(value, str | float | int):
        return value
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return _plain(value["_NODES"])
    element = "_LABEL" in value
    return {name: _plain(item) for name, item in value.items() if not element or (name[0] != "_" and item is not None)}
