"""The starter graph, which is indexed into the user's cache the first time it is needed."""

from __future__ import annotations

from pathlib import Path

from afford.store import manifest
from afford.store.errors import os_errors_explained
from afford.store.places import Location, cache_folder

SHIPPED = Path(__file__).parent / "data"


def or_starter(kb: Location | None) -> Path:
    return starter_folder() if kb is None else Path(kb).expanduser().absolute()


def starter_folder() -> Path:
    shipped = manifest.read_manifest(SHIPPED)
    root = cache_folder() / f"starter-{shipped.build}"
    if not _is_indexed(root):
        with os_errors_explained(f"Could not index the starter graph in {root} (AFFORD_CACHE names another place): "):
            _index(root, shipped)
    return root


def _is_indexed(root: Path) -> bool:
    """A cache cleaner may have taken any of the files."""
    try:
        return all((root / name).exists() for name in (root / "files").read_text().split())
    except OSError:
        return False


def _index(root: Path, shipped: manifest.Manifest) -> None:
    import shutil
    import sys

    from filelock import FileLock

    from afford.graph_schema import contents, embedded_files
    from afford.progress import Progress
    from afford.starter_packing import unpack
    from afford.store.files import write_atomically
    from afford.store.folder import writing

    print("afford: indexing the starter graph, which takes under a minute and happens once.", file=sys.stderr)
    root.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{root}.lock"):
        if _is_indexed(root):
            return
        shutil.rmtree(root, ignore_errors=True)
        progress = Progress(shown=True, log_every=10)
        with writing(root) as writer:
            draft = writer.start_draft()
            with progress.stage("unpacking"):
                unpack(SHIPPED, draft)
            with progress.stage("indexing", contents.estimate_rows(draft, shipped)) as advance:
                embedded_files.create(draft, shipped, advance)
            writer.commit(shipped)
        files = [root / manifest.NAME, *shipped.tables(root).glob("*.parquet")]
        write_atomically(root / "files", "\n".join(path.relative_to(root).as_posix() for path in files).encode())
