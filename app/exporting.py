"""A knowledge base in other tools' formats."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow.compute as pc

from afford.graph_schema.admin_csv import write_csv
from afford.store.errors import AffordError, os_errors_explained
from afford.store.files import replacing
from afford.store.manifest import read_manifest
from afford.store.tables import Tables
from afford.weighting.arrays import Dense, Sparse, scale_columns
from afford.weighting.reduction import concatenate, truncated_svd

if TYPE_CHECKING:
    from afford.knowledge_base import KnowledgeBase

_NEIGHBOURHOOD = 25


def export(
    kb: KnowledgeBase, folder: Callable[[], Path], kind: str, target: Path, words: Sequence[str], force: bool
) -> None:
    if kind not in ("npz", "svd", "concat", "csv", "graphml"):
        raise AffordError(f"There is no export {kind!r}. Choose npz, svd, concat, csv or graphml.")
    if bool(words) != (kind == "graphml"):
        raise AffordError("graphml needs one or more words, and the other exports take none.")
    with os_errors_explained(f"Could not write {target}: "):
        if target.exists() and not force and (not target.is_dir() or any(target.iterdir())):
            raise AffordError(f"{target} exists. Choose another name, or pass --force.")
        if kind == "graphml":
            with replacing(target) as partial:
                _write_graphml(kb, [words] if isinstance(words, str) else words, partial)
            return
        manifest = read_manifest(folder())
        tables = Tables.of(folder(), manifest)
        if kind == "csv":
            write_csv(tables, manifest, target)
            return
        with replacing(target) as partial:
            _write_vectors(tables, kind, partial, binary=target.suffix == ".bin")


def weight_matrix(tables: Tables) -> tuple[list[str], list[str], Sparse]:
    """Commonest words first."""
    words = tables.read("words").sort_by([("count", "descending"), ("text", "ascending")])["text"]
    roles = tables.read("roles", ["name"])["name"]
    parts = [
        (
            part["weight"].to_numpy().astype(np.float32),
            pc.index_in(part["word"], words),
            pc.index_in(part["role"], roles),
        )
        for part in tables.parts("weights", ["word", "role", "weight"], rows=1_000_000)
    ]
    values, rows, columns = map(np.concatenate, zip(*parts, strict=True))
    matrix = Sparse((values, (rows, columns)), shape=(len(words), len(roles)))
    matrix.eliminate_zeros()
    return words.to_pylist(), roles.to_pylist(), matrix


def _write_vectors(tables: Tables, kind: str, path: Path, binary: bool) -> None:
    words, roles, matrix = weight_matrix(tables)
    if kind == "npz":
        # SciPy's own layout, to which its loader allows the labels to be added.
        parts = {
            "format": b"csr",
            "shape": matrix.shape,
            "data": matrix.data,
            "indices": matrix.indices,
            "indptr": matrix.indptr,
        }
        with path.open("wb") as file:
            np.savez_compressed(file, **parts, _is_array=True, words=words, roles=roles)
        return
    dense = truncated_svd(scale_columns(matrix, tables.read("roles")["emphasis"].to_numpy()))
    if kind == "concat":
        stored = tables.read("vectors")
        rows = {word: row for row, word in enumerate(stored["word"].to_pylist())}
        if not rows:
            raise AffordError("No word of this knowledge base has a word vector to concatenate. Export svd instead.")
        both = [index for index, word in enumerate(words) if word in rows]
        words = [words[index] for index in both]
        vectors = pc.list_flatten(stored["vector"]).to_numpy().reshape(len(rows), -1)
        dense = concatenate(dense[both], vectors[[rows[word] for word in words]])
    _write_word2vec(words, dense, path, binary)


def _write_word2vec(words: list[str], dense: Dense, path: Path, binary: bool) -> None:
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(dense.shape[1])
    vectors.add_vectors([word.replace(" ", "_") for word in words], dense)
    vectors.allocate_vecattrs(["count"], [int])
    vectors.save_word2vec_format(str(path), binary=binary)


def _write_graphml(kb: KnowledgeBase, words: Sequence[str], path: Path) -> None:
    import networkx

    graph = networkx.DiGraph()

    def node(label: str, text: str) -> str:
        graph.add_node(f"{label}:{text}", labels=f":{label}", label=text)
        return f"{label}:{text}"

    for text in map(kb.word, words):
        word = node("Word", text)
        for row in kb.roles(text, _NEIGHBOURHOOD):
            role = node("Role", row.role)
            graph.add_edge(word, role, label="FILLS", count=row.count, ppmi=row.ppmi, weight=row.weight)
            graph.add_edge(role, node("Predicate", row.role.rpartition("|")[0]), label="ROLE_OF")
        for other in kb.similar(text):
            graph.add_edge(word, node("Word", other.word), label="SIMILAR_TO", cosine=other.score)
    networkx.write_graphml(graph, path)
