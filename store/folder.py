"""Changing a knowledge-base folder: one writer at a time, and each build swapped in whole."""

from __future__ import annotations

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from afford.store import manifest
from afford.store.errors import AffordError
from afford.store.files import PARTIAL, flush
from afford.store.manifest import Manifest, read_manifest
from afford.store.tables import Tables

# Written before anything else, so that it also marks a first build that was interrupted. It is empty until a
# build finishes, which tells that case from a lost manifest.
MARKER = ".afford"


class Writer:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.current = read_manifest(root) if (root / manifest.NAME).exists() else None
        self.pending = root / "pending"
        self.draft = Tables(root / "builds" / "draft")

    def start_draft(self) -> Tables:
        self.tidy()
        self.draft.folder.mkdir(parents=True)
        return self.draft

    def commit(self, finished: Manifest) -> None:
        for path in self.draft.folder.iterdir():
            flush(path)
        self.draft.folder.rename(finished.tables(self.root))
        finished.write(self.root)
        self.current = finished
        (self.root / MARKER).write_text("A knowledge base made by afford.\n")

    def tidy(self) -> None:
        """Delete every build but the current one, and whatever a killed process left half written."""
        kept = read_manifest(self.root).build if (self.root / manifest.NAME).exists() else None
        for folder in self.root.glob("builds/*"):
            if folder.name != kept:
                shutil.rmtree(folder, ignore_errors=True)
        for path in (*self.root.glob(f".*{PARTIAL}"), *self.pending.glob(f".*{PARTIAL}")):
            path.unlink()


def new_id() -> str:
    return secrets.token_hex(8)


@contextmanager
def writing(root: Path) -> Iterator[Writer]:
    existed = root.exists()
    if existed and not root.is_dir():
        raise AffordError(f"{root} is a file. A knowledge base is a folder.")
    if (root / manifest.NAME).exists():
        if read_manifest(root).starter:
            raise AffordError(f"{root} is the starter graph, which holds no text to build on. Choose a new folder.")
    elif existed and not (root / MARKER).exists() and any(root.iterdir()):
        raise AffordError(f"{root} is not empty and is not a knowledge base. Choose a new or empty folder.")
    elif (root / MARKER).exists() and (root / MARKER).stat().st_size:
        raise AffordError(f"{root} has lost its {manifest.NAME}. Restore it from a backup, or build into a new folder.")
    root.mkdir(parents=True, exist_ok=True)
    (root / MARKER).touch()
    lock = FileLock(root / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AffordError(f"Another afford process is writing to {root}. Wait for it to finish.") from None
    try:
        writer = Writer(root)
        try:
            yield writer
        finally:
            writer.tidy()
    finally:
        lock.release()
        if not (root / manifest.NAME).exists() and not any(root.glob("pending/*.parquet")):
            _leave_no_trace(root, existed)


def _leave_no_trace(root: Path, existed: bool) -> None:
    for name in ("builds", "pending"):
        shutil.rmtree(root / name, ignore_errors=True)
    for name in (".lock", MARKER):
        (root / name).unlink(missing_ok=True)
    if not existed and not any(root.iterdir()):
        root.rmdir()
