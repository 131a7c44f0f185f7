"""The benchmark corpus: samples of its text, and its shards labelled once and kept."""

from __future__ import annotations

import json
import lzma
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa

import afford
from afford.graph_schema import embedded_files
from afford.ingest.version import LABELLER
from afford.store.files import replacing
from afford.store.folder import new_id, writing
from afford.store.manifest import NAME, Manifest, Settings
from afford.store.tables import LABELLED, Tables
from afford.weighing import weigh
from afford.weighting.vectors import Vectors, shipped_vectors

HELD_OUT = "wikipedia-002"  # no graph whose mesh score is reported has read it, the starter graph included
TUNING = ("wikipedia-001", "fiction-001")  # the events that the default weighting was chosen on


def texts(data: Path, shard: str, words: int) -> Iterator[str]:
    """A shard's first documents, up to about this many words."""
    with lzma.open(data / "corpus" / f"{shard}.jsonl.xz", "rt", encoding="utf-8") as lines:
        for line in lines:
            text = json.loads(line)["text"]
            yield text
            words -= len(text.split())
            if words <= 0:
                return


def shard_names(data: Path) -> list[str]:
    """All but the one held out."""
    return [
        name for path in sorted(data.glob("corpus/*.jsonl.xz")) if (name := path.name.partition(".")[0]) != HELD_OUT
    ]


def labelled(data: Path, runs: Path, shard: str) -> Tables:
    """About two minutes on two cores, the first time."""
    root = runs / "shards" / shard
    if not (root / NAME).exists():
        afford.build(data / "corpus" / f"{shard}.jsonl.xz", root, evidence=False, min_count=500, progress=True)
    return Tables.of(root)


class Joined(Tables):
    """Reads the labelled tables of several shards as one, without copying them. Other tables go in `folder`."""

    def __init__(self, folder: Path, shards: Iterable[Tables]) -> None:
        super().__init__(folder, absent=["antecedents"])
        self.shards = list(shards)

    def parts(
        self, name: str, columns: list[str] | None = None, rows: int = 65_536, **options: bool
    ) -> Iterator[pa.Table]:
        if name not in LABELLED:
            return super().parts(name, columns, rows, **options)
        return (part for shard in self.shards for part in shard.parts(name, columns, rows, **options))

    def count(self, name: str) -> int:
        return sum(shard.count(name) for shard in self.shards) if name in LABELLED else super().count(name)


def graph_of(root: Path, shards: Iterable[Tables], settings: Settings) -> Path:
    """A knowledge base to ask, with no evidence layer, weighted as `afford build` would. Kept if it is there."""
    if not (root / NAME).exists():
        with writing(root) as writer:
            tables = Joined(writer.start_draft().folder, shards)
            totals = weigh(tables, settings, Counter()) | {name: tables.count(name) for name in LABELLED}
            manifest = Manifest(new_id(), new_id(), LABELLER, settings, totals)
            embedded_files.create(tables, manifest)
            writer.commit(manifest)
    return root


def saved_vectors(path: Path, make: Callable[[], Vectors]) -> Path:
    """As a file for `--vectors`. Kept if it is there."""
    if not path.exists():
        from gensim.models import KeyedVectors

        vectors = make()
        matrix = vectors.take(np.array(list(vectors.rows.values())))
        keyed = KeyedVectors(matrix.shape[1])
        keyed.add_vectors(list(vectors.rows), matrix)
        keyed.allocate_vecattrs(["count"], [int])
        with replacing(path) as partial:
            keyed.save_word2vec_format(str(partial), binary=True)
    return path


def shipped_vector_file(runs: Path) -> Path:
    return saved_vectors(runs / "shipped-vectors.bin", shipped_vectors)
