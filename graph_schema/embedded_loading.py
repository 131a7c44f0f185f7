"""Bulk-copy a build into a new Ladybug file."""

from __future__ import annotations

import glob
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

import ladybug
import pyarrow as pa

from afford.graph_schema import schema
from afford.graph_schema.contents import Element, arrow_schema, build_row, contents
from afford.graph_schema.embedded_files import open_database
from afford.store.errors import AffordError
from afford.store.manifest import Manifest
from afford.store.tables import Tables, write_parquet

_TYPES = {str: "STRING", int: "INT64", float: "DOUBLE", bool: "BOOLEAN"}
# A copy must fit in the buffer pool. Each further copy rewrites the table, so there should be few.
_ROWS_A_COPY = 17_000_000
# Each query unpacks a header for every 60,000 compressed weights, whichever it reads. Past this many edges that is most
# of a mesh's time, so they are stored plain, in four times the space.
_MOST_COMPRESSED = 20_000_000


def load(path: Path, tables: Tables, manifest: Manifest, advance: Callable[[int], object]) -> None:
    staged = path.with_suffix(".parquet")
    marker = pa.Table.from_pylist([build_row(manifest)], arrow_schema(schema.BUILD))
    elements = [*contents(tables, manifest), (schema.BUILD, iter([marker]))]
    plain = schema.FILLS if tables.count("weights") > _MOST_COMPRESSED else None
    try:
        for compression, alike in groupby(elements, lambda pair: pair[0] is not plain):
            with (
                open_database(path, tables.folder, read_only=False, compression=compression) as database,
                ladybug.Connection(database) as connection,
            ):
                for element, parts in alike:
                    connection.execute(_definition(element))
                    while rows := write_parquet(staged, arrow_schema(element), _next_copy(parts)):
                        connection.execute(f"COPY {element.name} FROM {_file_literal(staged)}")
                        advance(rows)
    except RuntimeError as error:
        raise AffordError(f"Could not write the graph in {path.parent}: {' '.join(str(error).split())}") from error
    finally:
        staged.unlink(missing_ok=True)


def _next_copy(parts: Iterator[pa.Table]) -> Iterator[pa.Table]:
    rows = 0
    while rows < _ROWS_A_COPY and (part := next(parts, None)) is not None:
        rows += len(part)
        yield part


def _file_literal(path: Path) -> str:
    """COPY takes a pattern, in a string literal."""
    pattern = glob.escape(path.absolute().as_posix())
    return "'" + pattern.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _definition(element: Element) -> str:
    properties = [f"`{name}` {_TYPES[kind]}" for name, kind in element.properties.items()]
    if isinstance(element, schema.Node):
        return f"CREATE NODE TABLE {element.name} ({', '.join(properties)}, PRIMARY KEY ({element.key}))"
    ends = f"FROM {element.start.name} TO {element.end.name}"
    return f"CREATE REL TABLE {element.name} ({', '.join([ends, *properties])})"
