"""The nodes and relationships that both engines hold. docs/graph.md explains each property."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from afford.store.errors import AffordError

if TYPE_CHECKING:
    import pyarrow as pa

    from afford.graph_schema.edge_array import EdgeArray


class Node(NamedTuple):
    name: str
    properties: dict[str, type]  # the first is the key

    @property
    def key(self) -> str:
        return next(iter(self.properties))


class Relationship(NamedTuple):
    name: str
    start: Node
    end: Node
    properties: dict[str, type]


WORD = Node("Word", {"text": str, "kind": str, "count": int, "norm": float})
ROLE = Node(
    "Role",
    {
        "name": str,
        "predicate": str,
        "arg": str,
        "usual": str,
        "count": int,
        "subject_share": float,
        "sole_share": float,
        "object_share": float,
        "emphasis": float,
    },
)
PREDICATE = Node("Predicate", {"lemma": str})
DOCUMENT = Node("Document", {"id": str, "title": str, "source": str})
SENTENCE = Node("Sentence", {"id": int, "text": str})
FRAME = Node("Frame", {"id": int, "predicate": str, "negated": bool})
VECTOR = Node("AffordVector", {"key": str, "scale": float, "codes": str})
NODES = (WORD, ROLE, PREDICATE, VECTOR, DOCUMENT, SENTENCE, FRAME)

# One for each knowledge base in a database. `about` is its manifest, as JSON.
BUILD = Node("AffordBuild", {"prefix": str, "kb": str, "build": str, "complete": bool, "about": str})

FILLS = Relationship("FILLS", WORD, ROLE, {"count": int, "ppmi": float, "weight": float})
FILLS_AFTER = Relationship("FILLS_AFTER", WORD, ROLE, {"preposition": str, "count": int, "usual": bool})
FILLS_AS_PRONOUN = Relationship("FILLS_AS_PRONOUN", WORD, ROLE, {"count": int})
ROLE_OF = Relationship("ROLE_OF", ROLE, PREDICATE, {})
SIMILAR_TO = Relationship("SIMILAR_TO", WORD, WORD, {"basis": str, "cosine": float, "share": float})
ARGUMENT = Relationship("ARGUMENT", FRAME, WORD, {"label": str, "preposition": str, "role": str, "resolved": bool})
IN_SENTENCE = Relationship("IN_SENTENCE", FRAME, SENTENCE, {})
IN_DOCUMENT = Relationship("IN_DOCUMENT", SENTENCE, DOCUMENT, {})
RELATIONSHIPS = (FILLS, FILLS_AFTER, FILLS_AS_PRONOUN, ROLE_OF, SIMILAR_TO, ARGUMENT, IN_SENTENCE, IN_DOCUMENT)

# On Neo4j, all that we write has this property, and we change nothing that lacks it.
OURS = "afford"

_LABEL = re.compile(rf":({'|'.join(node.name for node in NODES)})\b")


class Graph(Protocol):
    prefix: str

    @property
    def edge_array(self) -> EdgeArray | None: ...

    def run(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]: ...

    def look_up(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        """`run`, for one of our own questions, which read little and are asked often."""

    def table(self, query: str, parameters: dict[str, Any]) -> pa.Table: ...

    def close(self) -> None: ...


def cypher_failed(message: object) -> AffordError:
    """In one line, without the carets that point into the line above."""
    return AffordError(f"Cypher failed: {' '.join(str(message).replace('^', '').split())}")


def check_prefix(prefix: str) -> str:
    if not re.fullmatch(r"(?:[A-Za-z][A-Za-z0-9_]{0,39})?", prefix):
        raise AffordError(
            f"A label prefix is a letter and then up to 39 letters, digits or underscores, not {prefix!r}."
        )
    return prefix


def with_prefix(query: str, prefix: str) -> str:
    """One of our own queries, for a graph whose labels have a prefix."""
    return _LABEL.sub(rf":{check_prefix(prefix)}\1", query) if prefix else query


def constraints(prefix: str) -> list[str]:
    """For Neo4j. The embedded engine's primary keys do the same."""
    labels = {BUILD.name: BUILD.key} | {prefix + node.name: node.key for node in NODES}
    return [
        f"CREATE CONSTRAINT afford_{label} IF NOT EXISTS FOR (node:{label}) REQUIRE node.{key} IS UNIQUE"
        for label, key in labels.items()
    ]
