"""Runs one statement in a process of its own, which can be ended whatever the engine is doing. JSON in and out."""

from __future__ import annotations

import faulthandler
import json
import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from afford.graph_schema.console_guard import BadStatement
from afford.graph_schema.light_driver import import_light_driver
from afford.graph_schema.schema import cypher_failed
from afford.store.errors import AffordError

LARGEST_ANSWER = 5_000_000  # characters of JSON


class Collector:
    """Turns an engine's values into plain ones, and notes the nodes and edges among them."""

    def __init__(self) -> None:
        self.nodes: dict[str, dict[str, object]] = {}
        self.edges: dict[str, dict[str, object]] = {}

    def plain(self, value: Any) -> Any:
        if isinstance(value, Decimal):
            return int(value) if value == value.to_integral_value() else float(value)
        if isinstance(value, list):
            return [self.plain(item) for item in value]
        if isinstance(value, dict):
            return self._from_ladybug(value)
        return self._from_neo4j(value) if type(value).__module__ == "neo4j.graph" or _is_edge(value) else value

    def _from_ladybug(self, value: dict[str, Any]) -> Any:
        if isinstance(value.get("_NODES"), list) and "_RELS" in value:
            self.plain(value["_RELS"])
            return self.plain(value["_NODES"])
        if not {"_ID", "_LABEL"} <= value.keys():
            return {str(name): self.plain(item) for name, item in value.items()}
        properties = {name: item for name, item in value.items() if name[0] != "_" and item is not None}
        ends = [str(value[end]) for end in ("_SRC", "_DST") if end in value]
        return self._note(str(value["_ID"]), str(value["_LABEL"]), properties, ends)

    def _from_neo4j(self, value: Any) -> Any:
        if hasattr(value, "relationships"):
            self.plain(list(value.relationships))
            return self.plain(list(value.nodes))
        properties = {name: item for name, item in value.items() if name != "afford"}
        if _is_edge(value):
            return self._note(value.element_id, value.type, properties, [node.element_id for node in value.nodes])
        return self._note(value.element_id, ":".join(sorted(value.labels)), properties, [])

    def _note(self, key: str, label: str, properties: dict[str, Any], ends: list[str]) -> dict[str, Any]:
        if len(ends) == 2:
            self.edges[key] = {"label": label, "start": ends[0], "end": ends[1], "properties": properties}
        else:
            self.nodes[key] = {"id": key, "label": label, "properties": properties}
        return properties


def _is_edge(value: object) -> bool:
    """Neo4j's driver makes a class for each type of edge."""
    return hasattr(value, "start_node")


def _on_ladybug(request: dict[str, Any]) -> Iterator[Iterable[Any]]:
    import ladybug

    path = Path(request["path"])
    room = 1 << max(32, path.stat().st_size.bit_length() + 1)
    database = ladybug.Database(path, read_only=True, buffer_pool_size=request["memory"] // 2, max_db_size=room)
    connection = ladybug.Connection(database)
    try:
        # Given a str, the driver would rewrite parts of it, even inside quotes.
        result: Any = connection.execute(ladybug.PreparedStatement(connection, request["cypher"]))
        yield result.get_column_names()
        yield from result
    except RuntimeError as error:
        raise cypher_failed(error) from error


def _on_neo4j(request: dict[str, Any]) -> Iterator[Iterable[Any]]:
    import_light_driver()
    import neo4j

    from afford.graph_schema.bolt import Neo4jGraph

    with Neo4jGraph(request["uri"]).session(neo4j.READ_ACCESS) as session:
        result = session.run(neo4j.Query(request["cypher"], timeout=request["seconds"]))
        yield result.keys()
        yield from result


def answer(request: dict[str, Any], results: Iterator[Iterable[Any]]) -> str:
    collector = Collector()
    columns = list(next(results))
    rows = [collector.plain(list(row)) for row in islice(results, request["rows"])]
    found = {"nodes": list(collector.nodes.values()), "edges": list(collector.edges.values())}
    cut_short = next(results, None) is not None
    text = json.dumps({"columns": columns, "rows": rows, "cut_short": cut_short, **found}, default=str)
    if len(text) > LARGEST_ANSWER:
        raise BadStatement(f"The answer is over the limit of {LARGEST_ANSWER // 10**6} MB. Ask for less.")
    return text


def main() -> None:
    request = json.load(sys.stdin)
    faulthandler.dump_traceback_later(request["seconds"] + 10, exit=True)  # even if our parent has died
    try:
        results = _on_neo4j(request) if "uri" in request else _on_ladybug(request)
        print(answer(request, results), flush=True)
    except AffordError as error:
        print(json.dumps({"error": str(error)[:2000]}), flush=True)


if __name__ == "__main__":
    main()
