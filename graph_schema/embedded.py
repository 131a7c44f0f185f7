"""The embedded engine, Ladybug. Its file is an index: written once, then only read, and remade when it is not right."""

from __future__ import annotations

import hashlib
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ladybug

from afford.graph_schema.schema import cypher_failed
from afford.store.errors import AffordError
from afford.store.files import replacing, write_atomically
from afford.store.manifest import Manifest

if TYPE_CHECKING:
    import pyarrow as pa

    from afford.store.tables import Tables

GRAPH, STAMP = "graph.lbug", "graph.json"
_LAYOUT = 2  # raise this when the schema changes, and stored graphs are remade
_GIB = 1 << 30
_EVERY_CORE = 0


def open_database(path: Path, *, read_only: bool, compression: bool = True) -> ladybug.Database:
    # Left alone, the engine takes 80% of memory and maps 8 TB. The file is far smaller than 64 times its tables.
    room = max(4 * _GIB, 64 * sum(table.stat().st_size for table in path.parent.glob("*.parquet")))
    return ladybug.Database(
        path,
        read_only=read_only,
        compression=compression,
        buffer_pool_size=3 * _GIB,
        max_db_size=1 << room.bit_length(),
    )


def create(tables: Tables, manifest: Manifest, advance: Callable[[int], object] = lambda rows: None) -> None:
    from afford.graph_schema.embedded_loading import load

    with replacing(tables.folder / GRAPH) as partial:
        load(partial, tables, manifest, advance)
    _write_stamp(tables.folder, _digest(tables.folder))


def _digest(folder: Path) -> str:
    with (folder / GRAPH).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _stamp(folder: Path, digest: str) -> dict[str, object]:
    status = (folder / GRAPH).stat()
    return {"engine": [ladybug.__version__, _LAYOUT], "file": [status.st_size, status.st_mtime_ns], "sha256": digest}


def _write_stamp(folder: Path, digest: str) -> None:
    write_atomically(folder / STAMP, json.dumps(_stamp(folder, digest)).encode())


def _is_sound(folder: Path, thorough: bool = False) -> bool:
    """The engine can crash or answer wrongly from a damaged file, so a file that was touched is checksummed."""
    try:
        saved = json.loads((folder / STAMP).read_bytes())
        now = _stamp(folder, saved["sha256"])
        if saved == now and not thorough:
            return True
        if saved["engine"] != now["engine"] or saved["sha256"] != _digest(folder):
            return False
    except (OSError, ValueError, KeyError, TypeError):
        return False
    with suppress(OSError):  # a read-only copy is checked each time
        _write_stamp(folder, saved["sha256"])
    return True


def _remake(root: Path, manifest: Manifest) -> None:
    import logging

    from filelock import FileLock

    from afford.store.tables import Tables

    tables, folder = Tables.of(root, manifest), manifest.tables(root)
    tables.count("words")  # fails clearly if the whole folder has gone
    with FileLock(folder / ".graph.lock"):
        # Such as the log of a failed CHECKPOINT, which stops the file from opening.
        for leftover in (*folder.glob(f".{GRAPH}*"), *folder.glob(f"{GRAPH}.*")):
            leftover.unlink()
        if not _is_sound(folder, thorough=True):
            logging.getLogger("afford").warning("The graph file is missing, damaged or outdated. Rebuilding it.")
            create(tables, manifest)


class EmbeddedGraph:
    prefix = ""

    def __init__(self, root: Path, manifest: Manifest) -> None:
        folder = manifest.tables(root)
        if not _is_sound(folder):
            _remake(root, manifest)
        try:
            self.database = open_database(folder / GRAPH, read_only=True)
        except RuntimeError:
            _remake(root, manifest)
            try:
                self.database = open_database(folder / GRAPH, read_only=True)
            except RuntimeError as error:
                raise AffordError(f"Could not open {folder / GRAPH}: {error}") from error
        self.path = folder / GRAPH
        self._local = threading.local()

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
