"""Paths that users give, and the cache."""

from __future__ import annotations

import os
from pathlib import Path

Location = str | os.PathLike[str]


def cache_folder() -> Path:
    """Downloads and the starter graph's index, all of which can be made again."""
    import platformdirs

    return Path(os.environ.get("AFFORD_CACHE") or platformdirs.user_cache_dir("afford")).absolute()
