"""The manifest: the one file that says which build of a knowledge base is complete."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

from afford.store.errors import AffordError
from afford.store.files import write_atomically

FORMAT = 2
NAME = "manifest.json"


@dataclass(frozen=True)
class Settings:
    """How frames become a graph. A later build keeps each setting that it is not given."""

    method: str = "default"  # or "paper": Loureiro and Jorge (2018), sections 3.1 to 3.3
    vectors: str = ""  # a file or spaCy pipeline; empty for the method's own
    min_count: int = 0  # 0 for the method's own
    evidence: bool = True
    resolve_pronouns: bool = False

    def __post_init__(self) -> None:
        if self.method not in ("default", "paper"):
            raise AffordError(f"There is no method {self.method!r}. Choose default or paper.")
        if not isinstance(self.min_count, int) or self.min_count < 0:
            raise AffordError(f"The minimum count is a whole number, or 0 for automatic, not {self.min_count!r}.")


@dataclass(frozen=True)
class Manifest:
    kb: str  # names the knowledge base for life
    build: str  # names the folder that holds this build's tables
    labeller: str
    settings: Settings
    totals: dict[str, int]
    resolver: str = ""  # what resolved its pronouns, if anything
    starter: bool = False
    format: int = FORMAT

    def tables(self, root: Path) -> Path:
        return root / "builds" / self.build

    def write(self, root: Path) -> None:
        write_atomically(root / NAME, json.dumps(asdict(self), indent=2).encode() + b"\n")


def read_manifest(root: Path) -> Manifest:
    path = root / NAME
    try:
        fields = json.loads(path.read_bytes())
        if (version := fields["format"]) > FORMAT:
            raise AffordError(f"{root} has format {version}, and this afford reads up to {FORMAT}. Upgrade afford.")
        if not re.fullmatch("[0-9a-f]+", fields["kb"] + fields["build"]):
            raise ValueError("its identifiers are not hexadecimal")
        return Manifest(**fields | {"settings": Settings(**fields["settings"])})
    except (FileNotFoundError, NotADirectoryError):
        state = "has no finished build yet" if root.is_dir() else "is not a knowledge base"
        raise AffordError(f"{root} {state}. Run `afford build INPUT --kb {root}`.") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AffordError(f"{path} is damaged, or is not afford's ({error}). Restore it from a backup.") from error
