"""The graph as CSV for `neo4j-admin database import full`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from afford.graph_schema import schema
from afford.graph_schema.contents import Element, arrow_schema, build_row, contents
from afford.store.manifest import Manifest
from afford.store.tables import Tables

ARGUMENTS = "import.args"
AFTER_IMPORT = [
    *schema.constraints(""),
    *(
        f"MATCH (node:{label}) WHERE node.{name} STARTS WITH ' ' AND node.{schema.OURS} IS NOT NULL "
        f"SET node.{name} = ltrim(node.{name})"
        for label, name in (("Sentence", "text"), ("Document", "title"), ("AffordVector", "codes"))
    ),
]
_TYPES = {str: "string", int: "long", float: "double", bool: "boolean"}


def write_csv(tables: Tables, manifest: Manifest, folder: Path) -> None:
    """Also writes the importer's arguments, last, and the Cypher to run afterwards."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ARGUMENTS).unlink(missing_ok=True)
    arguments = ["--id-type=string", "--bad-tolerance=0"]

    def write(element: Element, parts: Iterable[pa.Table]) -> None:
        is_node = isinstance(element, schema.Node)
        with (folder / f"{element.name}.csv").open("wb") as file:
            file.write(",".join(_header(element)).encode() + b"\n")
            for part in parts:
                mark = pa.repeat(manifest.build if is_node else True, len(part))
                columns = [_guarded(column) for column in part.columns]
                csv.write_csv(
                    pa.table([*columns, mark], [*part.column_names, "ours"]),
                    file,
                    csv.WriteOptions(include_header=False),
                )
        arguments.append(f"--{'nodes' if is_node else 'relationships'}={element.name}={element.name}.csv")

    write(schema.BUILD, [pa.Table.from_pylist([build_row(manifest)], arrow_schema(schema.BUILD))])
    for element, parts in contents(tables, manifest):
        write(element, parts)
    (folder / "after-import.cypher").write_text("".join(f"{statement};\n" for statement in AFTER_IMPORT))
    (folder / ARGUMENTS).write_text("\n".join(arguments) + "\n")


def _guarded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A leading space keeps a spreadsheet from running text as a formula, and AFTER_IMPORT trims it off."""
    if (
        column.type != pa.string()
        or not pc.any(pc.is_in(pc.utf8_slice_codeunits(column, 0, 1), pa.array(list("=+-@")))).as_py()
    ):
        return column
    return pc.replace_substring_regex(column, "^([=+@-])", r" \1")


def _header(element: Element) -> list[str]:
    fields = [f"{name}:{_TYPES[kind]}" for name, kind in element.properties.items()]
    if isinstance(element, schema.Relationship):
        return [f":START_ID({element.start.name})", f":END_ID({element.end.name})", *fields, f"{schema.OURS}:boolean"]
    if element is schema.BUILD:
        return [*fields, schema.OURS]
    key = f"{element.key}:ID({element.name}){{id-type:{_TYPES[element.properties[element.key]]}}}"
    return [key, *fields[1:], schema.OURS]
