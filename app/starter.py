"""The starter graph, which is indexed into the user's cache the first time it is needed."""

from __future__ import annotations

import sys
from pathlib import Path

from afford.progress import Progress
from afford.store import manifest
from afford.store.errors import os_errors_explained
from afford.store.places import Location, cache_folder

SHIPPED = Path(__file__).parent / "data"


def or_starter(kb: Location | None, *, indexed: bool = True) -> Path:
    return starter_folder(indexed=indexed) if kb is None else Path(kb).expanduser().absolute()


def starter_folder(*, indexed: bool = True) -> Path:
    """Neo4j is loaded from the tables alone, which are ready in a fraction of the time."""
    shipped = manifest.read_manifest(SHIPPED)
    root = cache_folder() / f"starter-{shipped.build}"
    if not _is_unpacked(root) or (indexed and not _is_indexed(root, shipped)):
        with os_errors_explained(f"Could not index the starter graph in {root} (AFFORD_CACHE names another place): "):
            _prepare(root, shipped, indexed)
    return root


def _is_unpacked(root: Path) -> bool:
    """A cache cleaner may have taken any of the files."""
    try:
        return all((root / name).exists() for name in (root / "files").read_text().split())
    except OSError:
        return False


def _is_indexed(root: Path, shipped: manifest.Manifest) -> bool:
    from afford.graph_schema.embedded_files import STAMP

    return (shipped.tables(root) / STAMP).exists()


def _prepare(root: Path, shipped: manifest.Manifest, indexed: bool) -> None:
    from filelock import FileLock

    from afford.graph_schema import contents, embedded_files
    from afford.store.tables import Tables

    if indexed:
        print("afford: indexing the starter graph, which takes about a minute and happens once.", file=sys.stderr)
    root.parent.mkdir(parents=True, exist_ok=True)
    progress = Progress(shown=True, log_every=10)
    with FileLock(f"{root}.lock"):
        if not _is_unpacked(root):
            with progress.stage("unpacking the starter graph"):
                _unpack(root, shipped)
        if indexed and not _is_indexed(root, shipped):
            tables = Tables.of(root, shipped)
            with progress.stage("indexing", contents.estimate_rows(tables, shipped)) as advance:
                embedded_files.create(tables, shipped, advance)


def _unpack(root: Path, shipped: manifest.Manifest) -> None:
    import shutil

    from afford.starter_packing import unpack
    from afford.store.files import write_atomically
    from afford.store.folder import writing

    shutil.rmtree(root, ignore_errors=True)
    with writing(root) as writer:
        unpack(SHIPPED, writer.start_draft())
        writer.commit(shipped)
    files = [root / manifest.NAME, *shipped.tables(root).glob("*.parquet")]
    write_atomically(root / "files", "\n".join(path.relative_to(root).as_posix() for path in files).encode())
