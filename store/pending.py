"""Labelled shards that no finished build holds yet. They are why an interrupted build can resume."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from afford.store.errors import AffordError
from afford.store.files import replacing
from afford.store.folder import new_id
from afford.store.tables import SCHEMAS, open_parquet, write_parquet

SHARD = SCHEMAS["sentences"].append(pa.field("frames", pa.list_(pa.struct(list(SCHEMAS["frames"])))))


class PassageKey(NamedTuple):
    document: str
    start: int
    source: str


@dataclass
class Shard:
    path: Path
    passages: list[PassageKey]
    left_out: Counter[str]

    def read(self, name: str) -> pa.Table:
        """Its rows of the "sentences" or the "frames" table."""
        with open_parquet(self.path, "Run the same command again to label it anew.") as file:
            if name == "frames":
                rows = pa.Table.from_struct_array(file.read(["frames"])["frames"].combine_chunks().flatten())
            else:
                rows = file.read(SCHEMAS[name].names)
        return rows.replace_schema_metadata().cast(SCHEMAS[name])


def encode_shard(rows: pa.Table, labeller: str, passages: list[PassageKey], left_out: Counter[str]) -> bytes:
    about = json.dumps({"labeller": labeller, "passages": passages, "left_out": left_out})
    sink = pa.BufferOutputStream()
    write_parquet(sink, SHARD.with_metadata({"afford": about}), [rows])
    return bytes(sink.getvalue())


class Pending:
    def __init__(self, folder: Path, labeller: str) -> None:
        self._folder = folder
        self.shards: list[Shard] = []
        for path in sorted(folder.glob("*.parquet")):
            try:
                shard, its_labeller = _describe(path)
                shard.read("sentences"), shard.read("frames")
            except (AffordError, OSError, pa.ArrowInvalid):
                its_labeller = ""
            if its_labeller == labeller:
                self.shards.append(shard)
            else:
                path.unlink()

    def passages(self) -> Iterator[PassageKey]:
        return (key for shard in self.shards for key in shard.passages)

    def add(self, encoded: bytes) -> None:
        self._folder.mkdir(exist_ok=True)
        path = self._folder / f"{new_id()}.parquet"
        with replacing(path) as partial:
            partial.write_bytes(encoded)
        self.shards.append(_describe(path)[0])

    def discard(self, finished_with: Callable[[Shard], bool]) -> None:
        for shard in filter(finished_with, self.shards):
            shard.path.unlink()
        if self._folder.exists() and not any(self._folder.iterdir()):
            self._folder.rmdir()


def _describe(path: Path) -> tuple[Shard, str]:
    about = json.loads(pq.read_schema(path).metadata[b"afford"])
    return Shard(path, [PassageKey(*key) for key in about["passages"]], Counter(about["left_out"])), about["labeller"]
