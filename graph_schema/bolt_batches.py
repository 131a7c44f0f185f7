"""A build as rounds of two batches that share no node, so that two writers seldom meet each other's locks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from afford.graph_schema.contents import Element, contents
from afford.graph_schema.schema import OURS, Node, Relationship
from afford.store.manifest import Manifest
from afford.store.tables import Tables

WRITERS = 2
CHUNK = 65_536  # rows that are shared out at a time
Statement = tuple[str, dict[str, Any]]


def rounds(tables: Tables, manifest: Manifest) -> Iterator[tuple[Element, list[pa.Table]]]:
    """Always the same for a build. A round has a batch for each writer, which may be empty."""
    for element, parts in contents(tables, manifest):
        for part in parts:
            for start in range(0, len(part), CHUNK):
                rows = part.slice(start, CHUNK)
                if isinstance(element, Node):
                    yield element, [rows.slice(0, len(rows) // 2), rows.slice(len(rows) // 2)]
                else:
                    yield from ((element, batches) for batches in _apart(element, rows))


def _apart(edge: Relationship, rows: pa.Table) -> list[list[pa.Table]]:
    """Each end's nodes are put in two halves, which makes four kinds of edge."""
    if edge.start is edge.end and pc.any(inward := pc.is_in(rows["end"], rows["start"])).as_py():
        # A node at both ends of the chunk's edges could be in two halves at once, so those edges go alone.
        others = rows.filter(pc.invert(inward))
        return [[rows.filter(inward), rows[:0]], *(_apart(edge, others) if len(others) else ())]
    starts, ends = _halves(rows["start"]), _halves(rows["end"])
    return [
        [rows.filter(~starts & ~ends), rows.filter(starts & ends)],
        [rows.filter(~starts & ends), rows.filter(starts & ~ends)],
    ]


def _halves(keys: pa.ChunkedArray) -> np.ndarray[Any, np.dtype[np.bool_]]:
    """Split where the rows, in the order of each node's first row, are half used."""
    nodes = keys.combine_chunks().dictionary_encode().indices.to_numpy()
    later: np.ndarray[Any, np.dtype[np.bool_]] = nodes > np.median(nodes)
    return later


def node_statement(node: Node, rows: pa.Table, prefix: str, is_new: bool) -> Statement:
    """Creating is much quicker than merging, and safe for a label that had no nodes."""
    values = [*(f"node.{name} = ${name}[row]" for name in list(node.properties)[1:]), f"node.{OURS} = $build"]
    made = f"{'CREATE' if is_new else 'MERGE'} (node:{prefix}{node.name} {{{node.key}: ${node.key}[row]}})"
    return f"UNWIND range(0, $last) AS row {made} SET {', '.join(values)}", rows.to_pydict()


def edge_statement(edge: Relationship, rows: pa.Table, prefix: str) -> Statement:
    """Each distinct end is looked up once a batch, and the edges name their ends by position."""
    parameters = rows.select(list(edge.properties)).to_pydict()
    lookups = []
    for name, node in (("start", edge.start), ("end", edge.end)):
        encoded = rows[name].combine_chunks().dictionary_encode()
        parameters |= {name: encoded.indices.to_pylist(), f"{name}s": encoded.dictionary.to_pylist()}
        lookups.append(
            f"CALL {{ UNWIND range(0, size(${name}s) - 1) AS place "
            f"MATCH (node:{prefix}{node.name} {{{node.key}: ${name}s[place]}}) "
            f"WITH node ORDER BY place RETURN collect(node) AS {name}s }}"
        )
    values = ", ".join([*(f"{name}: ${name}[row]" for name in edge.properties), f"{OURS}: true"])
    return (
        f"{' '.join(lookups)} WITH starts, ends WHERE size(starts) = size($starts) AND size(ends) = size($ends) "
        "UNWIND range(0, $last) AS row WITH row, starts[$start[row]] AS one, ends[$end[row]] AS other "
        f"CREATE (one)-[:{edge.name} {{{values}}}]->(other)"
    ), parameters
