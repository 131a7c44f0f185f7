"""Join four views of each word into the shipped vectors: python -m training.vectors DATA PIPELINE RUNS"""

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
from afford.weighting.arrays import Dense, unit_rows
from training.word_views import VIEWS, view

TARGET = Path(__file__).parent.parent / "weighting" / "data" / "vectors.npz"
WORDS = 100_000
COMMON = 30_000  # the words that set means and axes
DIMENSIONS = 300
WHITENING = 0.4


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


def centred(vectors: Dense, directions: int = 0) -> Dense:
    """The mean and the first axes mostly encode frequency (Mu and Viswanath 2018, "All-but-the-Top")."""
    known = vectors.any(axis=1, keepdims=True)
    vectors = unit_rows(vectors)
    vectors = (vectors - vectors[:COMMON][known[:COMMON, 0]].mean(axis=0)) * known
    axes = principal_axes(vectors, directions)
    return unit_rows(vectors - vectors @ axes @ axes.T)


def principal_axes(vectors: Dense, count: int) -> Dense:
    return np.linalg.eigh(vectors[:COMMON].T @ vectors[:COMMON])[1][:, ::-1][:, :count]


def main(data: Path, pipeline: Path, runs: Path) -> None:
    words, matrix = read_vectors(str(pipeline), lambda rank, word: True)
    rows = choose(words, data)
    others = [centred(view(name, [words[row] for row in rows], runs)) for name in VIEWS]
    joined = np.hstack([centred(matrix[rows], directions=2) * 1.3**0.5, *others]).astype(np.float32)
    # A random rotation evens out the axes, so that one set of levels suits them all.
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((DIMENSIONS, DIMENSIONS)))[0].astype(np.float32)
    reduced = joined @ principal_axes(joined, DIMENSIONS)
    vectors = unit_rows(reduced / reduced[:COMMON].std(axis=0) ** WHITENING @ rotation)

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
