"""Make the starter graph from the corpus, less one held-out shard: python -m training.starter DATA RUNS"""

from __future__ import annotations

import hashlib
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from afford.counts import Counts, frequent_counts
from afford.ingest.counting import Tallies, tally
from afford.ingest.version import LABELLER
from afford.starter_packing import coarse, pack, unpack
from afford.store.manifest import Manifest, Settings
from afford.store.observations import observations
from afford.store.tables import LABELLED, Tables
from afford.weighing import by_shrinkage, similar_words
from afford.weighting.arrays import strongest
from afford.weighting.settings import Shrinkage
from afford.weighting.vectors import shipped_vectors
from benchmarks.corpus import Joined, labelled, shard_names

TARGET = Path(__file__).parent.parent / "app" / "data"
KB = "57a27e2000000001"  # the same in every release, so that a newer starter graph replaces the older on a server
MIN_COUNT = 20
LISTED = 20_000  # rarer words get half as many similar words


def commonest_first(counts: Counts) -> Counts:
    words, roles = (np.argsort(-table["count"].to_numpy(), kind="stable") for table in (counts.words, counts.roles))
    matrix = counts.matrix[words][:, roles].sorted_indices()
    return replace(counts, words=counts.words.take(words), roles=counts.roles.take(roles), matrix=matrix)


def make(tallies: Tallies, corpus: Tables) -> None:
    vectors = shipped_vectors()
    spared = [form for word in vectors.rows for form in (word, word.title())]
    counts = frequent_counts(tallies, MIN_COUNT, spared=spared)
    counts.prepositions = counts.prepositions.filter(pc.field("count") > 1)
    counts = commonest_first(counts).with_words(vectors.rows)
    weighted = by_shrinkage(counts, vectors, Shrinkage())
    weighted.weights = coarse(weighted.weights)
    similar = strongest(similar_words(weighted), np.where(np.arange(len(counts.words)) < LISTED, 20, 10))
    TARGET.mkdir(exist_ok=True)
    pack(TARGET, weighted, similar)
    with tempfile.TemporaryDirectory() as scratch:
        totals = unpack(TARGET, Tables(Path(scratch)))
    totals |= {name: corpus.count(name) for name in LABELLED}
    totals |= {"observations": int(counts.matrix.sum()), "min_count": MIN_COUNT}
    build = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(TARGET.glob("*.parquet")))).hexdigest()[:16]
    Manifest(KB, build, LABELLER, Settings(min_count=MIN_COUNT, evidence=False), totals, starter=True).write(TARGET)
    print(totals)


def main(data: Path, runs: Path) -> None:
    corpus = Joined(runs, (labelled(data, runs, shard) for shard in shard_names(data)))
    tallies = tally(observations(corpus, "default"), Counter())
    assert tallies
    make(tallies, corpus)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
