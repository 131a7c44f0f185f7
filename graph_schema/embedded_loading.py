"""Bulk-copy a build into a new Ladybug file."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

import ladybug
import pyarrow as pa

from afford.graph_schema import schema
from afford.graph_schema.contents import Element, arrow_schema, build_row, contents
from afford.graph_schema.embedded import open_database
from afford.store.errors import AffordError
from afford.store.manifest import Manifest
from afford.store.tables import Tables, regrouped

_TYPES = {str: "STRING", int: "INT64", float: "DOUBLE", bool: "BOOLEAN"}
_ROWS_A_COPY = 5_000_000  # a copy must fit in the buffer pool


def load(path: Path, tables: Tables, manifest: Manifest, advance: Callable[[int], object]) -> None:
    try:
        with open_database(path, read_only=False) as database, ladybug.Connection(database) as connection:

            def copy(element: Element, parts: Iterable[pa.Table]) -> None:
                connection.execute(_definition(element))
                for rows in regrouped(parts, _ROWS_A_COPY):
                    connection.execute(f"COPY {element.name} FROM $rows", {"rows": rows})
                    advance(len(rows))

            for element, parts in contents(tables, manifest):
                copy(element, parts)
            copy(schema.BUILD, [pa.Table.from_pylist([build_row(manifest)], arrow_schema(schema.BUILD))])
            connection.execute("CHECKPOINT")
    except RuntimeError as error:
        raise AffordError(f"Could not write the graph in {path.parent}: {' '.join(str(error).split())}") from error


def _definition(element: Element) -> str:
    properties = [f"`{name}` {_TYPES[kind]}" for name, kind in element.properties.items()]
    if isinstance(element, schema.Node):
        return f"CREATE NODE TABLE {element.name} ({', '.join(properties)}, PRIMARY KEY ({element.key}))"
    ends = f"FROM {element.start.name} TO {element.end.name}"
    return f"CREATE REL TABLE {element.name} ({', '.join([ends, *properties])})"
