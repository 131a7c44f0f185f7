"""Save uploaded files, whatever they are called."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

_LONGEST_NAME = 200  # bytes


class Upload(Protocol):
    name: str
    size: int

    def getvalue(self) -> bytes: ...


def safe_name(name: str) -> str:
    """The name gives a document its title and format, so as much is kept as any file system allows."""
    last = re.split(r"[/\\]", name)[-1]
    printable = "".join(char if char.isprintable() and char not in '<>:"|?*' else "_" for char in last)
    return printable.encode()[-_LONGEST_NAME:].decode(errors="ignore").strip(". ") or "upload"


def save(files: Sequence[Upload], folder: Path) -> None:
    for number, file in enumerate(files):
        own = folder / f"{number:03}"  # two files may have one name
        own.mkdir(parents=True)
        (own / safe_name(file.name)).write_bytes(file.getvalue())
