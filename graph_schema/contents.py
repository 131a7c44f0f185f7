"""The rows of each node and relationship, from a build's tables. Every loader and export reads these."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache
from operator import methodcaller

import pyarrow as pa
import pyarrow.compute as pc

from afford.graph_schema import schema
from afford.graph_schema.schema import Node, Relationship
from afford.graph_schema.vector_codes import encode
from afford.store.manifest import Manifest
from afford.store.observations import observations
from afford.store.tables import Tables, rows_among

Element = Node | Relationship
_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}


def columns(element: Element) -> dict[str, type]:
    """A relationship's rows begin with the keys of its two ends."""
    if isinstance(element, Node):
        return element.properties
    ends = {"start": element.start, "end": element.end}
    return {name: node.properties[node.key] for name, node in ends.items()} | element.properties


def arrow_schema(element: Element) -> pa.Schema:
    return pa.schema({name: _TYPES[kind] for name, kind in columns(element).items()})


def build_row(manifest: Manifest, prefix: str = "") -> dict[str, object]:
    about = json.dumps(asdict(manifest))
    return {"prefix": prefix, "kb": manifest.kb, "build": manifest.build, "complete": True, "about": about}


def estimate_rows(tables: Tables, manifest: Manifest) -> int:
    """For progress bars."""
    rows = sum(map(tables.count, "words roles roles vectors prototypes weights prepositions neighbours".split()))
    if manifest.settings.evidence:
        rows += 2 * tables.count("sentences") + 2 * tables.count("frames") + manifest.totals["observations"]
    return rows


def _compressed(table: pa.Table) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
        writer.write_table(table)
    return sink.getvalue()


def contents(tables: Tables, manifest: Manifest) -> Iterator[tuple[Element, Iterator[pa.Table]]]:
    """Nodes first, and always in the same order."""

    def stored(name: str, *names: str) -> Callable[[], Iterator[pa.Table]]:
        return lambda: (part.select(names) for part in tables.parts(name, list(names)))

    def predicates() -> Iterator[pa.Table]:
        yield pa.table({"lemma": pc.unique(tables.read("roles", ["predicate"])["predicate"])})

    def documents() -> Iterator[pa.Table]:
        listed = tables.read("documents", ["id", "title", "source"])
        yield listed.take(pc.index_in(pc.unique(listed["id"]), listed["id"]))

    def vectors() -> Iterator[pa.Table]:
        for name in ("vectors", "prototypes"):
            for part in tables.parts(name, rows=16_384):
                matrix = pc.list_flatten(part["vector"]).to_numpy().reshape(len(part), -1)
                yield pa.table({"key": part[0]} | encode(matrix, unit=name == "vectors"))

    @cache
    def arguments() -> list[pa.Buffer]:
        """Only of frames with a word that the graph holds. Three tables are made from them, so they wait compressed."""
        words = tables.read("words", ["text"])["text"]
        parts = (rows_among(part, "word", words) for part in observations(tables, manifest.settings.method))
        return [_compressed(part.drop_columns(["position", "kind"])) for part in parts]

    def observed(*names: str) -> Callable[[], Iterator[pa.Table]]:
        def parts() -> Iterator[pa.Table]:
            for part in arguments():
                rows = pa.ipc.open_stream(part).read_all()
                rows = rows.append_column("role", pc.binary_join_element_wise(rows["predicate"], rows["label"], "|"))
                distinct = rows.group_by(list(names), use_threads=False).aggregate([])
                yield distinct.sort_by([(name, "ascending") for name in names])

        return parts

    sources = {
        schema.WORD.name: stored("words", *schema.WORD.properties),
        schema.ROLE.name: stored("roles", *schema.ROLE.properties),
        schema.PREDICATE.name: predicates,
        schema.VECTOR.name: vectors,
        schema.FILLS_AS_PRONOUN.name: stored("resolved", "word", "role", "count"),
        schema.FILLS.name: stored("weights", "word", "role", *schema.FILLS.properties),
        schema.FILLS_AFTER.name: stored("prepositions", "word", "role", *schema.FILLS_AFTER.properties),
        schema.ROLE_OF.name: stored("roles", "name", "predicate"),
        schema.SIMILAR_TO.name: stored("neighbours", "word", "neighbour", *schema.SIMILAR_TO.properties),
    }
    if manifest.settings.evidence:
        sources |= {
            schema.DOCUMENT.name: documents,
            schema.SENTENCE.name: stored("sentences", "id", "text"),
            schema.FRAME.name: observed("id", "predicate", "negated"),
            schema.ARGUMENT.name: observed("id", "word", *schema.ARGUMENT.properties),
            schema.IN_SENTENCE.name: observed("id", "sentence"),
            schema.IN_DOCUMENT.name: stored("sentences", "id", "document"),
        }
    elements: tuple[Element, ...] = (*schema.NODES, *schema.RELATIONSHIPS)
    for element in elements:
        names = list(columns(element))
        parts = sources[element.name]() if element.name in sources else iter(())
        yield element, map(methodcaller("rename_columns", names), filter(len, parts))
