"""Neo4j's driver spends most of its import on conversions for array libraries, which our commands never need."""

from __future__ import annotations

import sys
from importlib import import_module


def import_light_driver() -> None:
    """Only in a process of our own: in a user's, their queries would lose those conversions."""
    hidden = {"numpy", "pandas", "pyarrow"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("neo4j")
    finally:
        for name in hidden:
            del sys.modules[name]
