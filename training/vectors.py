"""Shrink en_core_web_lg's CC0 vectors to ship: python -m training.vectors DATA PIPELINE"""

from __future__ import annotations

import json
import lzma
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from afford.ingest.formats.vectors import read_vectors
from afford.ingest.lemmas import noun_lemma, word_list
from afford.weighting.arrays import unit_rows

TARGET = Path(__file__).parent.parent / "weighting" / "data" / "vectors.npz"
WORDS = 100_000
COMMON_DIRECTIONS = 2


def choose(words: list[str], data: Path) -> list[int]:
    """The commonest lemmas and names, by rank in the vectors or in the corpus; WordNet's nouns go first."""
    seen: Counter[str] = Counter()
    for shard in sorted(data.glob("corpus/*-00[0-2].jsonl.xz")):
        with lzma.open(shard, "rt", encoding="utf-8") as lines:
            for line in lines:
                seen.update(json.loads(line)["text"].lower().replace(",", " ").replace(".", " ").split())
    corpus_rank = {word: rank for rank, (word, count) in enumerate(seen.most_common()) if count > 3}
    known = set(words)
    ranks = {}
    for row, word in enumerate(words):
        # These vectors ignore case, so the lower-case row serves a name too.
        if not (word.islower() and re.fullmatch(r"[^\W\d_]{2,}(?:-[^\W\d_]+)?", word)):
            continue
        if noun_lemma(word, "NN") == word or noun_lemma(word) not in known:
            rank = min(row, 2 * corpus_rank.get(word, len(words)))
            ranks[row] = rank / 4 if word in word_list("nouns") else rank
    return sorted(ranks, key=ranks.__getitem__)[:WORDS]


def main(data: Path, pipeline: Path) -> None:
    words, matrix = read_vectors(str(pipeline), lambda rank, word: True)
    rows = choose(words, data)
    vectors = unit_rows(matrix[rows])
    # The mean and the first axes mostly encode frequency (Mu and Viswanath 2018, "All-but-the-Top").
    vectors -= vectors[:30_000].mean(axis=0)
    axes = np.linalg.svd(vectors[:30_000], full_matrices=False)[2][:COMMON_DIRECTIONS]
    vectors = unit_rows(vectors - vectors @ axes.T @ axes)

    sample = vectors[::20].ravel()
    levels = np.quantile(sample, (np.arange(16) + 0.5) / 16)
    for _ in range(100):  # Lloyd's algorithm
        nearest = np.searchsorted((levels[1:] + levels[:-1]) / 2, sample)
        levels = np.bincount(nearest, sample) / np.bincount(nearest)
    high, low = np.hsplit(np.searchsorted((levels[1:] + levels[:-1]) / 2, vectors).astype(np.uint8), 2)
    text = np.frombuffer("\n".join(words[row] for row in rows).encode(), dtype=np.uint8)
    np.savez(TARGET, words=text, codes=high << 4 | low, levels=levels.astype(np.float32))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
