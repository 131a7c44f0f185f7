"""Who does what to whom, from English text to a graph.

afford.build(["novel.txt"], "kb")
afford.load("kb").mesh("shop", "tea")
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from afford.store.errors import AffordError, UnknownWord

if TYPE_CHECKING:
    from afford import console, neo4j
    from afford.building import build, remove
    from afford.knowledge_base import KnowledgeBase, load
    from afford.labelling import label
    from afford.report import PartialBuild, Report
    from afford.resolving import resolve, trace

__all__ = [
    "AffordError",
    "KnowledgeBase",
    "PartialBuild",
    "Report",
    "UnknownWord",
    "build",
    "console",
    "label",
    "load",
    "neo4j",
    "remove",
    "resolve",
    "trace",
]

# Imported on first use, so that someone who only queries never loads the labeller.
_MODULES = {
    "build": "building",
    "remove": "building",
    "KnowledgeBase": "knowledge_base",
    "load": "knowledge_base",
    "label": "labelling",
    "PartialBuild": "report",
    "Report": "report",
    "resolve": "resolving",
    "trace": "resolving",
}


def __getattr__(name: str) -> object:
    if name in ("console", "neo4j"):
        return import_module(f"afford.{name}")
    if name not in _MODULES:
        raise AttributeError(f"module 'afford' has no attribute {name!r}")
    return getattr(import_module(f"afford.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
