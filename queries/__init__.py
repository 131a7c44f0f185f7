"""One .cypher file for each question about the graph, and its typed result. Both engines run the same text."""

from __future__ import annotations

from functools import cache
from pathlib import Path


@cache
def text(name: str) -> str:
    """The Cypher of one question."""
    return (Path(__file__).parent / f"{name}.cypher").read_text(encoding="utf-8")
