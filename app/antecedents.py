"""The antecedents table of a build: each confidently resolved pronoun, and the word that counts in its place."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import pyarrow as pa

from afford import anaphora, starter
from afford.ingest.running import Runner
from afford.ingest.shards import in_shards
from afford.ingest.triples import Reducer
from afford.store.records import Argument, Frame, Sentence
from afford.store.tables import SCHEMAS, Tables, rows_among

Rows = list[dict[str, Any]]
_SENTENCE = ["id", "document", "tokens", "xpos", "heads", "deps"]
_FRAME = ["sentence", "document", "token", "predicate", "negated", "arguments"]


def resolver() -> str:
    """Names the starter graph and the network's weights, on which alone a document's antecedents depend."""
    files = [starter.SHIPPED / "manifest.json", *sorted(Path(anaphora.__file__).parent.glob("data/*"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]


def resolve_documents(draft: Tables, earlier: Tables | None, runner: Runner, advance: Callable[[int], object]) -> None:
    """Documents that `earlier` holds are not resolved again."""
    done = set(earlier.read("documents", ["id"])["id"].to_pylist()) if earlier else set()
    listed = draft.read("documents", ["id"])["id"]
    kept = (rows_among(part, "document", listed) for part in (earlier.parts("antecedents") if earlier else ()))
    starter.starter_folder()  # once, before the workers need it

    def new() -> Iterator[pa.Table]:
        shards = in_shards(_documents(draft, done), lambda document: 120 * len(document[0]))
        for sentences, rows in runner.map(_resolve_shard, shards):
            advance(sentences)
            yield pa.Table.from_pylist(rows, SCHEMAS["antecedents"])

    draft.write("antecedents", chain(kept, new()))


def _documents(tables: Tables, done: set[str]) -> Iterator[tuple[pa.Table, pa.Table]]:
    """Each document's sentences and frames. Both tables keep a document's rows together, in the same order."""
    frames = _by_document(tables, "frames", _FRAME)
    ahead = next(frames, None)
    for document, sentences in _by_document(tables, "sentences", _SENTENCE):
        if ahead and ahead[0] == document:
            if document not in done:
                yield sentences, ahead[1]
            ahead = next(frames, None)


def _by_document(tables: Tables, name: str, columns: list[str]) -> Iterator[tuple[str, pa.Table]]:
    def runs() -> Iterator[tuple[str, pa.Table]]:
        for part in tables.parts(name, columns, rows=4096):
            start = 0
            for document, rows in groupby(part["document"].to_pylist()):
                length = len(list(rows))
                # Taken, not sliced: a slice would carry its whole part to the worker.
                yield document, part.take(pa.array(range(start, start + length)))
                start += length

    for document, pieces in groupby(runs(), lambda run: run[0]):
        yield document, pa.concat_tables(table for _, table in pieces)


def _resolve_shard(documents: list[tuple[pa.Table, pa.Table]], _labeller: object) -> tuple[int, Rows]:
    rows = [row for sentences, frames in documents for row in _resolve(sentences.to_pylist(), frames.to_pylist())]
    return sum(len(sentences) for sentences, _ in documents), rows


def _resolve(stored: Rows, frames: Rows) -> Iterator[dict[str, Any]]:
    from afford.resolving import confident_antecedents

    by_id = {row["id"]: Sentence(row["tokens"], row["xpos"], row["heads"], row["deps"]) for row in stored}
    for frame in frames:
        arguments = [Argument(arg["label"], arg["head"], arg["start"], arg["end"]) for arg in frame["arguments"]]
        by_id[frame["sentence"]].frames.append(Frame(frame["token"], frame["predicate"], arguments, frame["negated"]))
    sentences = list(by_id.values())
    for (number, token), (where, head) in confident_antecedents(sentences).items():
        filler = Reducer(sentences[where], Counter()).word_at(head)
        if filler and filler.kind in ("noun", "name"):
            own = stored[number]
            yield {"document": own["document"], "sentence": own["id"], "token": token} | filler._asdict()
