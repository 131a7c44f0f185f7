"""Load a build into a running Neo4j that may hold other data, without touching any of it.

Each batch commits together with the count of rows loaded so far, so a load that stops goes on from there.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import neo4j
import pyarrow as pa

from afford import queries
from afford.graph_schema import schema
from afford.graph_schema.bolt import Neo4jGraph
from afford.graph_schema.contents import Element, build_row, contents
from afford.graph_schema.schema import OURS, Node, Relationship
from afford.store.errors import AffordError
from afford.store.manifest import Manifest
from afford.store.tables import Tables

BATCH = 65_536
_MARKER = f"MATCH (marker:{schema.BUILD.name} {{prefix: $prefix}})"


def load(
    graph: Neo4jGraph, tables: Tables, manifest: Manifest, prefix: str, replace: bool, advance: Callable[[int], object]
) -> bool:
    """False if this build was already there."""
    schema.check_prefix(prefix)
    there = next((row for row in graph.run(queries.text("info"), {}) if row["prefix"] == prefix), None)
    if there and there["build"] == manifest.build and there["complete"] and not replace:
        return False
    _check_labels_are_free(graph, prefix)
    if there and there["kb"] != manifest.kb and not replace:
        raise AffordError(
            f"{graph.uri} holds another knowledge base. Pass --replace to replace it, or --prefix NAME to keep both."
        )
    with graph.session(neo4j.WRITE_ACCESS) as session:
        loader = _Loader(session, manifest, prefix)
        for statement in schema.constraints(prefix):
            loader.write(statement)
        if not there or there["build"] != manifest.build or there["complete"]:
            marker = build_row(manifest, prefix) | {"complete": False, "rows": 0, OURS: manifest.build}
            loader.write(f"MERGE (marker:{schema.BUILD.name} {{prefix: $prefix}}) SET marker += $marker", marker=marker)
        done = session.run(f"{_MARKER} RETURN marker.rows", prefix=prefix).single(strict=True)[0]
        if not done:
            loader.delete_edges()
        advance(done)
        for element, position, rows in _batches(tables, manifest, done):
            session.execute_write(loader.add, element, position, rows)
            advance(len(rows))
        loader.delete_stale_nodes()
        loader.write(f"{_MARKER} WHERE marker.build = $build SET marker.complete = true REMOVE marker.rows")
    return True


def _check_labels_are_free(graph: Neo4jGraph, prefix: str) -> None:
    for label in (prefix + node.name for node in schema.NODES):
        if graph.run(f"MATCH (node:{label}) WHERE node.{OURS} IS NULL RETURN 1 LIMIT 1", {}):
            raise AffordError(
                f"{graph.uri} already has :{label} nodes that afford did not write, so nothing was loaded. "
                f"Pass {'another ' * bool(prefix)}--prefix NAME, to use labels such as :NAMEWord."
            )


def _batches(tables: Tables, manifest: Manifest, done: int) -> Iterator[tuple[Element, int, pa.Table]]:
    position = 0
    for element, parts in contents(tables, manifest):
        for part in parts:
            for start in range(max(0, done - position), len(part), BATCH):
                yield element, position + start, part.slice(start, BATCH)
            position += len(part)


class _Loader:
    def __init__(self, session: neo4j.Session, manifest: Manifest, prefix: str) -> None:
        self._session, self._prefix = session, prefix
        # Creating is much quicker than merging, and safe for a label that has no nodes yet.
        self._new = {
            node.name
            for node in schema.NODES
            if not session.run(f"MATCH (:{prefix}{node.name}) RETURN 1 LIMIT 1").data()
        }
        self._common = {"prefix": prefix, "build": manifest.build}

    def write(self, query: str, **parameters: Any) -> None:
        self._session.execute_write(lambda transaction: transaction.run(query, self._common | parameters).consume())

    def _in_batches(self, match: str, variable: str, action: str) -> None:
        query = f"{match} CALL {{ WITH {variable} {action} }} IN TRANSACTIONS OF {BATCH} ROWS"
        self._session.run(neo4j.Query(query, timeout=0), self._common).consume()

    def delete_edges(self) -> None:
        for edge in schema.RELATIONSHIPS:
            pattern = f"(:{self._prefix}{edge.start.name})-[edge:{edge.name}]->()"
            self._in_batches(f"MATCH {pattern} WHERE edge.{OURS} IS NOT NULL", "edge", "DELETE edge")

    def delete_stale_nodes(self) -> None:
        """Those of an earlier build, unless the user has linked to them, labelled them or added to them."""
        for node in schema.NODES:
            stale = f"MATCH (node:{self._prefix}{node.name}) WHERE node.{OURS} <> $build"
            only_ours = f"all(key IN keys(node) WHERE key IN {[*node.properties, OURS]})"
            untouched = f"NOT (node)--() AND size(labels(node)) = 1 AND {only_ours}"
            self._in_batches(f"{stale} AND {untouched}", "node", "DELETE node")
            if "count" in node.properties:
                self._in_batches(stale, "node", "REMOVE node.count")

    def add(self, transaction: neo4j.ManagedTransaction, element: Element, position: int, rows: pa.Table) -> None:
        # Setting the count first locks it, so two loaders cannot both add a batch.
        locked = f"{_MARKER} SET marker.rows = marker.rows + 0 RETURN marker.build, marker.rows"
        build, done = transaction.run(locked, self._common).single(strict=True)
        if build == self._common["build"] and done == position + len(rows):
            return  # a retry of a batch whose commit went through
        if (build, done) != (self._common["build"], position):
            raise AffordError("Another load is writing to this database. Wait for it, then run this again.")
        query, parameters = self._nodes(element, rows) if isinstance(element, Node) else self._edges(element, rows)
        summary = transaction.run(query, self._common | parameters | {"last": len(rows) - 1}).consume()
        if isinstance(element, Relationship) and summary.counters.relationships_created != len(rows):
            raise AffordError("Nodes were deleted while the load was running. Load a new build, or an empty database.")
        transaction.run(f"{_MARKER} SET marker.rows = $rows", self._common | {"rows": position + len(rows)})

    def _nodes(self, node: Node, rows: pa.Table) -> tuple[str, dict[str, Any]]:
        values = ", ".join(
            [*(f"node.{name} = ${name}[row]" for name in list(node.properties)[1:]), f"node.{OURS} = $build"]
        )
        verb = "CREATE" if node.name in self._new else "MERGE"
        merge = f"{verb} (node:{self._prefix}{node.name} {{{node.key}: ${node.key}[row]}})"
        return f"UNWIND range(0, $last) AS row {merge} SET {values}", rows.to_pydict()

    def _edges(self, edge: Relationship, rows: pa.Table) -> tuple[str, dict[str, Any]]:
        """Each distinct end is looked up once a batch, and the edges name their ends by position."""
        parameters = rows.select(list(edge.properties)).to_pydict()
        lookups = []
        for name, node in (("start", edge.start), ("end", edge.end)):
            encoded = rows[name].combine_chunks().dictionary_encode()
            parameters |= {name: encoded.indices.to_pylist(), f"{name}s": encoded.dictionary.to_pylist()}
            lookups.append(
                f"CALL {{ UNWIND range(0, size(${name}s) - 1) AS place "
                f"MATCH (node:{self._prefix}{node.name} {{{node.key}: ${name}s[place]}}) "
                f"WITH node ORDER BY place RETURN collect(node) AS {name}s }}"
            )
        values = ", ".join([*(f"{name}: ${name}[row]" for name in edge.properties), f"{OURS}: true"])
        return (
            f"{' '.join(lookups)} WITH starts, ends WHERE size(starts) = size($starts) AND size(ends) = size($ends) "
            "UNWIND range(0, $last) AS row WITH row, starts[$start[row]] AS one, ends[$end[row]] AS other "
            f"CREATE (one)-[:{edge.name} {{{values}}}]->(other)"
        ), parameters
