"""Word vectors, the paper's matrix A: the shipped ones, a user's, or fastText trained on the corpus."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from afford.weighting.arrays import Dense

SHIPPED = Path(__file__).parent / "data" / "vectors.npz"


@dataclass
class Vectors:
    """Commonest words first."""

    rows: dict[str, int]
    take: Callable[[Dense], Dense]

    @classmethod
    def of(cls, words: Iterable[str], matrix: Dense) -> Vectors:
        rows: dict[str, int] = {}
        for row, word in enumerate(words):
            rows.setdefault(word, row)
        return cls(rows, lambda wanted: matrix[wanted])

    def lookup(self, words: Sequence[str]) -> Dense:
        """Zeros for an unknown word. A name of several words has the sum of theirs."""
        owners, rows = [], []
        for index, word in enumerate(words):
            for part in [word] if self._row(word) is not None else word.split(" "):
                if (row := self._row(part)) is not None:
                    owners.append(index)
                    rows.append(row)
        found = self.take(np.array(rows, dtype=np.int64))
        matrix = np.zeros((len(words), found.shape[1]), dtype=np.float32)
        known, firsts = np.unique(np.array(owners, dtype=np.int64), return_index=True)
        matrix[known] = np.add.reduceat(found, firsts)
        return matrix

    def _row(self, word: str) -> int | None:
        return next((self.rows[form] for form in (word, word.lower(), word.title()) if form in self.rows), None)


def shipped_vectors() -> Vectors:
    """Stored as two 4-bit codes to a byte; see training/vectors.py."""
    with np.load(SHIPPED) as file:
        words, packed, levels = file["words"].tobytes().decode().split("\n"), file["codes"], file["levels"]
    return Vectors(
        dict(zip(words, range(len(words)), strict=True)),
        lambda rows: np.hstack([levels[packed[rows] >> 4], levels[packed[rows] & 15]]),
    )


def train_fasttext(sentences: Iterable[list[str]], min_count: int, epochs: int = 5) -> Vectors:
    """With the paper's settings (section 4). `sentences` is read several times."""
    from gensim.models import FastText

    # A tenth of the default hash buckets, which alone would take 2.4 GB.
    model = FastText(
        sg=1,
        vector_size=300,
        window=2,
        negative=15,
        min_n=3,
        max_n=6,
        min_count=min_count,
        bucket=200_000,
        workers=os.cpu_count(),
    )
    model.build_vocab(sentences)
    model.train(sentences, total_examples=model.corpus_count, epochs=epochs)
    return Vectors.of(model.wv.index_to_key, model.wv.vectors)
