"""Samples of the benchmark corpus."""

from __future__ import annotations

import json
import lzma
from collections.abc import Iterator
from pathlib import Path


def texts(data: Path, shard: str, words: int) -> Iterator[str]:
    """A shard's first documents, up to about this many words."""
    with lzma.open(data / "corpus" / f"{shard}.jsonl.xz", "rt", encoding="utf-8") as lines:
        for line in lines:
            text = json.loads(line)["text"]
            yield text
            words -= len(text.split())
            if words <= 0:
                return
