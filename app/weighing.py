"""From the frames table to weights and neighbours, by the default method or the paper's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from afford.counts import Counts, frequent_counts
from afford.ingest.counting import tally
from afford.store.errors import AffordError
from afford.store.manifest import Settings
from afford.store.observations import observations
from afford.store.tables import Tables
from afford.weight_tables import Weighted, write_weighted
from afford.weighting import paper, shrinkage
from afford.weighting.arrays import Dense, Sparse, entry_rows, strongest, unit_rows, with_data
from afford.weighting.neighbours import check_vectors_discriminate, nearest, nearest_by_roles, neighbours
from afford.weighting.prototypes import Prototypes
from afford.weighting.settings import Shrinkage
from afford.weighting.vectors import Vectors, shipped_vectors, train_fasttext

SIMILAR = 20
_VECTOR_ONLY = 100_000  # the paper's method gives roles to this many of the vectors' commonest words
_PAPER_TRIPLES = 200_000  # fewer come from too little text to train fastText on


def weigh(tables: Tables, settings: Settings, left_out: Counter[str]) -> dict[str, int]:
    """Write the derived tables, and return their totals."""
    tallies = tally(observations(tables, settings.method), left_out)
    if tallies is None:
        raise AffordError("No verb with an argument was found. afford reads English prose.")
    triples = pc.sum(tallies.pairs["count"]).as_py()
    is_paper = settings.method == "paper"
    if is_paper and not settings.vectors and triples < _PAPER_TRIPLES:
        raise AffordError(
            f"The corpus is too small for --method paper: its {triples:,} triples come from too little text to train "
            f"fastText on (it needs {_PAPER_TRIPLES:,}). Pass --vectors and a lower --min-count, "
            "or use the default method."
        )
    least = settings.min_count or (paper.MIN_COUNT if is_paper else shrinkage.automatic_min_count(triples))
    counts = frequent_counts(tallies, least, brown_only=is_paper)
    kept = int(counts.matrix.sum())
    left_out["triples with a rare word or role" + ", or a verb not in Brown" * is_paper] += triples - kept
    vectors = _vectors(tables, settings, counts, least)
    weighted = by_paper(counts, vectors) if is_paper else by_shrinkage(counts, vectors, Shrinkage())
    tables.write("counts", [tallies.pairs])
    return write_weighted(tables, weighted, similar_words(weighted)) | {"observations": kept, "min_count": least}


def similar_words(weighted: Weighted) -> Sparse:
    return nearest_by_roles(weighted.role_vectors(), weighted.counts.candidates(), SIMILAR)


@dataclass
class Corpus:
    """The stored sentences, as fastText reads them."""

    tables: Tables

    def __iter__(self) -> Iterator[list[str]]:
        for part in self.tables.parts("sentences", ["tokens"], rows=4096):
            for tokens in part["tokens"].to_pylist():
                yield [token.lower() for token in tokens if token[0].isalnum()]


def _vectors(tables: Tables, settings: Settings, counts: Counts, least: int) -> Vectors:
    if not settings.vectors:
        return train_fasttext(Corpus(tables), least) if settings.method == "paper" else shipped_vectors()
    from afford.ingest.formats.vectors import read_vectors

    used = {part.lower() for text in counts.texts() for part in (text, *text.split(" "))}
    always = _VECTOR_ONLY if settings.method == "paper" else 0
    words, matrix = read_vectors(settings.vectors, lambda rank, word: rank < always or word.lower() in used)
    if used.isdisjoint(map(str.lower, words)):
        raise AffordError(f"{Path(settings.vectors).name} has no vector for any word of this corpus.")
    return Vectors.of(words, matrix)


def by_paper(counts: Counts, vectors: Vectors, threshold: float = paper.THRESHOLD) -> Weighted:
    others = list(vectors.rows)[:_VECTOR_ONLY]
    counts = counts.with_words(word.lower() for word in others if word[:1].isalnum() and len(word) <= 100)
    matrix = vectors.lookup(counts.texts())
    check_vectors_discriminate(matrix, threshold)
    cosines = neighbours(matrix, threshold)
    observed = counts.words["count"].to_numpy() > 0
    weights = paper.interpolate(counts.ppmi(), cosines, observed)
    shares = paper.lending_shares(cosines, observed)
    shares = strongest(with_data(shares, shares.data * (shares.indices != entry_rows(shares))), 30)
    return Weighted(counts, matrix, weights, cosines, shares)


def by_shrinkage(counts: Counts, vectors: Vectors, settings: Shrinkage) -> Weighted:
    matrix = vectors.lookup(counts.texts())
    unit, totals, is_noun = unit_rows(matrix), counts.matrix.sum(axis=1), counts.is_kind("noun")
    prototypes = Prototypes(counts.matrix, unit, is_noun)
    allowance = shrinkage.allowance(totals, is_noun, settings)
    space = np.hstack([unit, settings.profile * prototypes.profiles()])
    cosines = nearest(space, counts.candidates(), _lending_groups(counts), settings.lenders, settings.least_cosine)
    cosines = strongest(cosines, np.ceil(settings.lenders * allowance**0.7).astype(int))
    shares = shrinkage.lending_shares(cosines, totals, settings)
    directions = prototypes.directions(settings.reliable_role)
    labels = counts.roles["arg"].to_numpy()
    favour = np.select([labels == "ARG0", labels == "ARG1"], settings.favour, 1)
    kept = np.ceil(settings.inferred * allowance).astype(int)
    weights = shrinkage.shrink(counts.matrix, shares, unit, directions, kept, favour, settings)
    return Weighted(counts, matrix, weights, cosines, shares, directions, shrinkage.emphasis(counts.matrix, settings))


def _lending_groups(counts: Counts) -> Dense:
    """Words borrow within their kind, so that the World Cup lends nothing to a cup. Unseen words go with the nouns."""
    kinds = pc.if_else(pc.equal(counts.words["count"], 0), "noun", counts.words["kind"])
    groups: Dense = pc.dictionary_encode(kinds.combine_chunks()).indices.to_numpy()
    return groups
