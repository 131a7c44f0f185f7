"""The embedded engine's files. They are an index: written once, then only read, and remade when they are not right."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import ladybug

from afford.store.files import replacing, write_atomically
from afford.store.manifest import Manifest
from afford.store.places import cache_folder

if TYPE_CHECKING:
    from afford.store.tables import Tables

GRAPH, EDGES, STAMP = "graph.lbug", "graph.edges", "graph.json"
_LAYOUT = 3  # raise this when the schema changes, and stored graphs are remade
_GIB = 1 << 30


def open_database(path: Path, tables: Path, *, read_only: bool, compression: bool = True) -> ladybug.Database:
    # Left alone, the engine takes 80% of memory and maps 8 TB. The file is far smaller than 64 times its tables.
    room = max(4 * _GIB, 64 * sum(table.stat().st_size for table in tables.glob("*.parquet")))
    return ladybug.Database(
        path,
        read_only=read_only,
        compression=compression,
        buffer_pool_size=3 * _GIB,
        max_db_size=1 << room.bit_length(),
    )


def create(
    tables: Tables, manifest: Manifest, advance: Callable[[int], object] = lambda rows: None, folder: Path | None = None
) -> None:
    """Beside the tables, unless `folder` is given."""
    from concurrent.futures import ThreadPoolExecutor

    from afford.graph_schema import edge_array, embedded_loading

    folder = folder or tables.folder
    for killed in (*folder.glob(f".{GRAPH}*"), *folder.glob(f".{EDGES}*")):
        killed.unlink()
    # The engine leaves a core idle for much of its load.
    with replacing(folder / GRAPH) as graph, replacing(folder / EDGES) as edges, ThreadPoolExecutor(1) as pool:
        writing = pool.submit(edge_array.write, edges, tables)
        embedded_loading.load(graph, tables, manifest, advance)
        writing.result()
    _write_stamp(folder, _digests(folder))


def _digests(folder: Path) -> list[str]:
    with (folder / GRAPH).open("rb") as graph, (folder / EDGES).open("rb") as edges:
        return [hashlib.file_digest(file, "sha256").hexdigest() for file in (graph, edges)]


def _stamp(folder: Path, digests: list[str]) -> dict[str, object]:
    files = [[status.st_size, status.st_mtime_ns] for status in map(os.stat, (folder / GRAPH, folder / EDGES))]
    return {"engine": [ladybug.__version__, _LAYOUT], "files": files, "sha256": digests}


def _write_stamp(folder: Path, digests: list[str]) -> None:
    write_atomically(folder / STAMP, json.dumps(_stamp(folder, digests)).encode())


def _is_sound(folder: Path, thorough: bool = False) -> bool:
    """The engine can crash or answer wrongly from a damaged file, so a file that was touched is checksummed."""
    try:
        saved = json.loads((folder / STAMP).read_bytes())
        now = _stamp(folder, saved["sha256"])
        if saved == now and not thorough:
            return True
        if saved["engine"] != now["engine"] or saved["sha256"] != _digests(folder):
            return False
    except (OSError, ValueError, KeyError, TypeError):
        return False
    with suppress(OSError):  # a read-only copy is checked each time
        _write_stamp(folder, saved["sha256"])
    return True


def sound_folder(root: Path, manifest: Manifest, *, suspect: bool = False) -> Path:
    """Where the build's files are, once they are right. `suspect` says that the engine has refused them."""
    folder = manifest.tables(root)
    if not suspect and _is_sound(folder):
        return folder
    if folder.is_dir() and not os.access(folder, os.W_OK):
        folder = cache_folder() / "graphs" / hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
        if not suspect and _is_sound(folder):
            return folder
        folder.mkdir(0o700, parents=True, exist_ok=True)
    _remake(root, manifest, folder)
    return folder


def _remake(root: Path, manifest: Manifest, folder: Path) -> None:
    import logging

    from filelock import FileLock

    from afford.store.tables import Tables

    tables = Tables.of(root, manifest)
    tables.count("words")  # fails clearly if the whole folder has gone
    with FileLock(folder / ".graph.lock"):
        # Such as the log of a failed CHECKPOINT, which stops the file from opening.
        for leftover in folder.glob(f"{GRAPH}.*"):
            leftover.unlink()
        if not _is_sound(folder, thorough=True):
            logging.getLogger("afford").warning("The graph is missing, damaged or outdated. Remaking it in %s.", folder)
            create(tables, manifest, folder=folder)
