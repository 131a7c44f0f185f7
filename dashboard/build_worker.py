"""Builds one visitor's uploads, and keeps a status file that any page load can read."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Any

import afford
from afford.store.files import write_atomically

# The page has fields where the command has options.
_FIELDS = {
    r"pass --encoding(?: utf-16le)?": "choose an Encoding under More options",
    "with --text-field": "under More options",
}


def read_status(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "status.json").read_bytes()))


def write_status(folder: Path, **changes: object) -> None:
    earlier = read_status(folder) if (folder / "status.json").exists() else {}
    write_atomically(folder / "status.json", json.dumps(earlier | changes).encode())


def _for_visitor(message: str, folder: Path) -> str:
    """With the upload's own name, and no path of this machine."""
    message = re.sub(rf"{re.escape(str(folder))}(?:[/\\]uploads[/\\]\d+)?[/\\]?", "", message)
    for option, field in _FIELDS.items():
        message = re.sub(option, field, message)
    return message[:500]


def build(folder: Path) -> None:
    def progress(stage: str, done: int, total: int | None) -> None:
        write_status(folder, stage=stage, share=min(1, done / total) if total else None)

    write_status(folder, state="running")
    options = json.loads((folder / "options.json").read_bytes())
    try:
        report = afford.build(sorted(folder.glob("uploads/*/*")), folder / "kb", progress=progress, **options)
    except afford.PartialBuild as partial:
        report = partial.report
    except afford.AffordError as error:
        write_status(folder, state="failed", problems=[_for_visitor(line, folder) for line in str(error).split("\n")])
        return
    problems = [_for_visitor(line, folder) for line in report.failures]
    write_status(folder, state="done", report=asdict(report) | {"failures": []}, problems=problems)
    shutil.rmtree(folder / "uploads")  # the knowledge base holds their text


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    build(Path(sys.argv[1]).resolve())
