"""Load a build into a running Neo4j that may hold other data, without touching any of it.

Each batch commits together with its writer's count of rounds, so a load that stops goes on from there.
"""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import neo4j
import pyarrow as pa

from afford import queries
from afford.graph_schema import schema
from afford.graph_schema.bolt import Neo4jGraph
from afford.graph_schema.bolt_batches import WRITERS, edge_statement, node_statement, rounds
from afford.graph_schema.contents import Element, build_row
from afford.graph_schema.schema import OURS, Node
from afford.store.errors import AffordError
from afford.store.manifest import Manifest
from afford.store.tables import Tables

_DELETIONS_A_BATCH = 65_536
_MARKER = f"MATCH (marker:{schema.BUILD.name} {{prefix: $prefix}})"
_WRITER = "writer:AffordWriter {prefix: $prefix"  # one for each writer, while a load is unfinished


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
        marker = build_row(manifest, prefix) | {"complete": False, OURS: manifest.build}
        loader.write(f"MERGE (marker:{schema.BUILD.name} {{prefix: $prefix}}) SET marker += $marker", marker=marker)
        done = loader.rounds_done()

        def add(writer: int, number: int, element: Element, rows: pa.Table) -> int:
            if number >= done[writer]:
                with graph.session(neo4j.WRITE_ACCESS) as own:
                    own.execute_write(loader.add, writer, number, element, rows)
            return len(rows)

        with ThreadPoolExecutor(WRITERS) as pool:
            for number, (element, batches) in enumerate(rounds(tables, manifest)):
                added = [pool.submit(add, writer, number, element, rows) for writer, rows in enumerate(batches)]
                advance(sum(batch.result() for batch in added))
        loader.delete_stale_nodes()
        loader.write(
            f"{_MARKER} WHERE marker.build = $build SET marker.complete = true REMOVE marker.rows "
            f"WITH marker MATCH ({_WRITER}}}) DELETE writer"
        )
    return True


def _check_labels_are_free(graph: Neo4jGraph, prefix: str) -> None:
    for label in (prefix + node.name for node in schema.NODES):
        if graph.run(f"MATCH (node:{label}) WHERE node.{OURS} IS NULL RETURN 1 LIMIT 1", {}):
            raise AffordError(
                f"{graph.uri} already has :{label} nodes that afford did not write, so nothing was loaded. "
                f"Pass {'another ' * bool(prefix)}--prefix NAME, to use labels such as :NAMEWord."
            )


class _Loader:
    def __init__(self, session: neo4j.Session, manifest: Manifest, prefix: str) -> None:
        self._session, self._prefix = session, prefix
        self._new = {
            node.name
            for node in schema.NODES
            if not session.run(f"MATCH (:{prefix}{node.name}) RETURN 1 LIMIT 1").data()
        }
        self._common: dict[str, Any] = {"prefix": prefix, "build": manifest.build}

    def write(self, query: str, **parameters: Any) -> None:
        self._session.execute_write(lambda transaction: transaction.run(query, self._common | parameters).consume())

    def _in_batches(self, match: str, variable: str, action: str) -> None:
        query = f"{match} CALL {{ WITH {variable} {action} }} IN TRANSACTIONS OF {_DELETIONS_A_BATCH} ROWS"
        self._session.run(neo4j.Query(query, timeout=0), self._common).consume()

    def _delete_edges(self) -> None:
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

    def rounds_done(self) -> list[int]:
        """By each writer. If this build's load has not begun, clears the way for it."""
        self.write(f"MATCH ({_WRITER}}}) WHERE writer.{OURS} <> $build DELETE writer")
        found = self._session.run(f"MATCH ({_WRITER}}}) RETURN writer.rounds ORDER BY writer.number", self._common)
        if done := found.value():
            return done
        self._delete_edges()
        self.write(
            f"{_MARKER} SET marker.build = marker.build WITH marker UNWIND range(0, {WRITERS - 1}) AS number "
            f"MERGE ({_WRITER}, number: number}}) ON CREATE SET writer.rounds = 0, writer.{OURS} = $build"
        )
        return [0] * WRITERS

    def add(
        self, transaction: neo4j.ManagedTransaction, writer: int, number: int, element: Element, rows: pa.Table
    ) -> None:
        # Setting the count first locks it, so two loads cannot both add a batch.
        own, parameters = f"MATCH ({_WRITER}, number: $writer, {OURS}: $build}})", self._common | {"writer": writer}
        done = transaction.run(f"{own} SET writer.rounds = writer.rounds + 0 RETURN writer.rounds", parameters).value()
        if done == [number + 1]:
            return  # a retry of a batch whose commit went through
        if done != [number]:
            raise AffordError("Another load is writing to this database. Wait for it, then run this again.")
        if isinstance(element, Node):
            query, values = node_statement(element, rows, self._prefix, element.name in self._new)
        else:
            query, values = edge_statement(element, rows, self._prefix)
        summary = transaction.run(query, self._common | values | {"last": len(rows) - 1}).consume()
        if not isinstance(element, Node) and summary.counters.relationships_created != len(rows):
            raise AffordError("Nodes were deleted while the load was running. Load a new build, or an empty database.")
        transaction.run(f"{own} SET writer.rounds = writer.rounds + 1", parameters)
