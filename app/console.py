"""Run Cypher that you do not trust: one reading statement, within limits of time, memory and rows."""

from __future__ import annotations

import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, Any

import psutil

from afford import queries
from afford.graph_schema.console_guard import BadStatement, check_stoppable, reading_statement
from afford.graph_schema.console_parameters import with_values
from afford.graph_schema.schema import with_prefix

if TYPE_CHECKING:
    from afford.knowledge_base import KnowledgeBase

__all__ = ["Answer", "BadStatement", "Edge", "Node", "catalogue", "run", "with_labels", "with_values"]

SECONDS, ROWS, MEMORY = 10, 1000, 2 << 30
_TURNS = threading.Semaphore(2)


@dataclass(frozen=True)
class Node:
    id: str
    label: str
    properties: dict[str, Any]


@dataclass(frozen=True)
class Edge:
    label: str
    start: str
    end: str
    properties: dict[str, Any]


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[list[Any]]  # a node or edge is its properties, and a path its nodes
    cut_short: bool  # there were more rows than the limit
    nodes: list[Node]  # all that the rows hold
    edges: list[Edge]


def run(kb: KnowledgeBase, cypher: str, *, seconds: float = SECONDS, rows: int = ROWS, memory: int = MEMORY) -> Answer:
    """Raises `BadStatement` if `cypher` could write or reach a file or URL, is not valid, or passes a limit."""
    statement = reading_statement(with_values(cypher))
    request = {"cypher": statement, "seconds": seconds, "rows": rows, "memory": memory}
    graph: Any = kb._connection.asking().graph
    if hasattr(graph, "uri"):
        check_stoppable(statement)
        request["uri"] = graph.uri
    else:
        request["path"] = str(graph.path)
    if not _TURNS.acquire(timeout=SECONDS):
        raise BadStatement("The console is busy with other statements. Try again shortly.")
    try:
        reply = _in_own_process(json.dumps(request), seconds, memory)
    finally:
        _TURNS.release()
    if "error" in reply:
        kb.info()  # raises instead, if the fault is the database's
        raise BadStatement(reply["error"])
    nodes, edges = [Node(**node) for node in reply["nodes"]], [Edge(**edge) for edge in reply["edges"]]
    return Answer(reply["columns"], reply["rows"], reply["cut_short"], nodes, edges)


def catalogue(kb: KnowledgeBase) -> dict[str, str]:
    """afford's own questions by name, with the labels that `kb` has."""
    names = sorted(
        file.name.removesuffix(".cypher") for file in files(queries).iterdir() if file.name.endswith(".cypher")
    )
    labelled = with_labels(kb, "\0".join(map(queries.text, names)))  # in one call, since each asks the server
    return dict(zip(names, labelled.split("\0"), strict=True))


def with_labels(kb: KnowledgeBase, cypher: str) -> str:
    """A statement about :Word, :Role and the rest, for a graph that may have been loaded under a prefix."""
    return with_prefix(cypher, kb._connection.asking().graph.prefix)


def _in_own_process(request: str, seconds: float, memory: int) -> dict[str, Any]:
    """The engines' own limits miss work inside one expression, and the embedded one can crash."""
    command = [sys.executable, "-P", "-m", "afford.graph_schema.console_worker"]
    deadline, unsent = time.monotonic() + seconds, request or None
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as worker:
        try:
            while time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    output, _ = worker.communicate(unsent, timeout=0.02)
                    return dict(json.loads(output)) if output else {"error": "The engine could not run that statement."}
                unsent = None
                with suppress(psutil.NoSuchProcess):
                    if psutil.Process(worker.pid).memory_info().rss > memory:
                        raise BadStatement(f"Stopped at the limit of {memory >> 20:,} MB of memory. Ask for less.")
            raise BadStatement(
                f"Stopped at the limit of {seconds:g} second{'' if seconds == 1 else 's'}. Ask for less."
            )
        finally:
            worker.kill()
