"""From the frames table to the tables of counts, weights and neighbours."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from afford.ingest.counting import Tallies, add_up, commonest, describe_prepositions, describe_roles, tally
from afford.ingest.lemmas import word_list
from afford.store.errors import AffordError
from afford.store.manifest import Settings
from afford.store.observations import observations
from afford.store.tables import Tables, rows_among
from afford.weighting import paper, shrinkage
from afford.weighting.arrays import Dense, Sparse, entry_rows, row_norms, strongest, with_data
from afford.weighting.neighbours import check_vectors_discriminate, nearest, nearest_by_roles, neighbours
from afford.weighting.ppmi import ppmi
from afford.weighting.vectors import Vectors, shipped_vectors, train_fasttext

DECIMALS = 6  # both engines and every export then hold exactly the same numbers
SIMILAR = 20
_CANDIDATES = 30_000  # the commonest words, which alone may be listed as neighbours
_VECTOR_ONLY = 100_000  # the paper's method gives roles to this many of the vectors' commonest words
_PAPER_TRIPLES = 200_000  # fewer come from too little text to train fastText on


@dataclass
class Counts:
    """A words × roles matrix, with a table that describes each axis."""

    words: pa.Table
    roles: pa.Table
    matrix: Sparse
    prepositions: pa.Table

    def with_words(self, texts: list[str]) -> Counts:
        extra = pa.table({"text": texts, "kind": ["other"] * len(texts), "count": [0] * len(texts)}, self.words.schema)
        matrix = self.matrix.copy()
        matrix.resize(len(self.words) + len(texts), len(self.roles))
        return Counts(pa.concat_tables([self.words, extra]), self.roles, matrix, self.prepositions)

    def is_kind(self, *kinds: str) -> Dense:
        mask: Dense = pc.is_in(self.words["kind"], pa.array(kinds)).to_numpy()
        return mask

    def candidates(self) -> Dense:
        totals = self.matrix.sum(axis=1) * ~self.is_kind("pronoun", "number")
        ranked = np.argsort(-totals, kind="stable")[:_CANDIDATES]
        return np.sort(ranked[totals[ranked] > 0])

    def ppmi(self) -> Sparse:
        return ppmi(self.matrix, pc.dictionary_encode(self.roles["arg"].combine_chunks()).indices.to_numpy())


@dataclass
class Weighted:
    counts: Counts
    vectors: Dense
    weights: Sparse
    cosines: Sparse  # with the neighbours that lent
    shares: Sparse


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
    weighted = by_paper(counts, vectors) if is_paper else by_shrinkage(counts, vectors, shrinkage.Shrinkage())
    tables.write("counts", [tallies.pairs])
    return write_weighted(tables, weighted) | {"observations": kept, "min_count": least}


def frequent_counts(tallies: Tallies, least: int, brown_only: bool) -> Counts:
    roles, words = describe_roles(tallies.expressions), commonest(tallies.kinds, ["word"], "kind")
    roles, words = (table.filter(pc.greater_equal(table["count"], least)) for table in (roles, words))
    if brown_only:
        roles = rows_among(roles, "predicate", word_list("brown"))
    pairs = rows_among(rows_among(tallies.pairs, "word", words["word"]), "role", roles["name"])
    if not len(pairs):
        raise AffordError(f"The corpus is too small: no word and role both occur {least:,} times. Lower --min-count.")
    prepositions, pairs = describe_prepositions(pairs), add_up(pairs, ["word", "role"])
    totals = add_up(pairs, ["word"]).sort_by("word")
    kinds = words["kind"].take(pc.index_in(totals["word"], words["word"]))
    words = pa.table({"text": totals["word"], "kind": kinds, "count": totals["count"]})
    roles = rows_among(roles, "name", pc.unique(pairs["role"]))
    places = (
        pc.index_in(pairs["word"], words["text"]).to_numpy(),
        pc.index_in(pairs["role"], roles["name"]).to_numpy(),
    )
    matrix = Sparse((pairs["count"].to_numpy(), places), shape=(len(words), len(roles)))
    return Counts(words, roles, matrix, prepositions)


@dataclass
class _Corpus:
    tables: Tables

    def __iter__(self) -> Iterator[list[str]]:
        for part in self.tables.parts("sentences", ["tokens"], rows=4096):
            for tokens in part["tokens"].to_pylist():
                yield [token.lower() for token in tokens if token[0].isalnum()]


def _vectors(tables: Tables, settings: Settings, counts: Counts, least: int) -> Vectors:
    if not settings.vectors:
        return train_fasttext(_Corpus(tables), least) if settings.method == "paper" else shipped_vectors()
    from afford.ingest.formats.vectors import read_vectors

    used = {part.lower() for text in counts.words["text"].to_pylist() for part in (text, *text.split(" "))}
    always = _VECTOR_ONLY if settings.method == "paper" else 0
    words, matrix = read_vectors(settings.vectors, lambda rank, word: rank < always or word.lower() in used)
    if used.isdisjoint(map(str.lower, words)):
        raise AffordError(f"{Path(settings.vectors).name} has no vector for any word of this corpus.")
    return Vectors.of(words, matrix)


def by_paper(counts: Counts, vectors: Vectors) -> Weighted:
    known = set(counts.words["text"].to_pylist())
    others = dict.fromkeys(
        word.lower() for word in list(vectors.rows)[:_VECTOR_ONLY] if word[:1].isalnum() and len(word) <= 100
    )
    counts = counts.with_words([word for word in others if word not in known])
    matrix = vectors.lookup(counts.words["text"].to_pylist())
    check_vectors_discriminate(matrix, paper.THRESHOLD)
    cosines = neighbours(matrix, paper.THRESHOLD)
    observed = counts.words["count"].to_numpy() > 0
    weights = paper.interpolate(counts.ppmi(), cosines, observed)
    shares = paper.lending_shares(cosines, observed)
    shares = strongest(with_data(shares, shares.data * (shares.indices != entry_rows(shares))), 30)
    return Weighted(counts, matrix, weights, cosines, shares)


def by_shrinkage(counts: Counts, vectors: Vectors, settings: shrinkage.Shrinkage) -> Weighted:
    matrix = vectors.lookup(counts.words["text"].to_pylist())
    # Words borrow within their kind, so that the World Cup lends nothing to a cup.
    kinds = pc.dictionary_encode(counts.words["kind"].combine_chunks()).indices.to_numpy()
    cosines = nearest(matrix, counts.candidates(), kinds, settings.lenders, settings.least_cosine)
    shares = shrinkage.lending_shares(cosines, counts.matrix.sum(axis=1), settings)
    return Weighted(counts, matrix, shrinkage.shrink(counts.matrix, shares, settings), cosines, shares)


def write_weighted(tables: Tables, weighted: Weighted) -> dict[str, int]:
    counts = weighted.counts
    texts = counts.words["text"].combine_chunks()
    edges = tables.write("weights", _edges(weighted))
    norms = row_norms(weighted.weights)
    # A word that only the vectors know is kept if it was lent something.
    kept = (norms > 0) | (counts.words["count"].to_numpy() > 0)
    tables.write("words", [counts.words.append_column("norm", pa.array(norms.round(DECIMALS))).filter(kept)])
    tables.write("roles", [counts.roles])
    tables.write("prepositions", [counts.prepositions])
    vectors = pa.FixedSizeListArray.from_arrays(weighted.vectors.ravel(), weighted.vectors.shape[1])
    tables.write("vectors", [pa.table({"word": texts, "vector": vectors}).filter(kept & weighted.vectors.any(axis=1))])

    def links(basis: str, cosines: Sparse, pattern: Sparse, lends: bool) -> pa.Table:
        rows, columns = entry_rows(pattern), pattern.indices
        table = {"word": texts.take(rows), "neighbour": texts.take(columns), "basis": pa.repeat(basis, len(rows))}
        numbers = {"cosine": _at(cosines, rows, columns).clip(max=1), "share": pattern.data * lends}
        return pa.table(table | {name: _rounded(values) for name, values in numbers.items()}).filter(kept[rows])

    similar = nearest_by_roles(weighted.weights, counts.candidates(), SIMILAR)
    lent = links("vectors", weighted.cosines, weighted.shares, lends=True)
    tables.write("neighbours", [links("roles", similar, similar, lends=False), lent])
    return {"words": int(kept.sum()), "roles": len(counts.roles), "edges": edges}


def _edges(weighted: Weighted) -> Iterator[pa.Table]:
    """Every pair that has a weight or a count."""
    counts, pmi = weighted.counts, weighted.counts.ppmi()
    words, roles = counts.words["text"].combine_chunks(), counts.roles["name"].combine_chunks()
    for start in range(0, len(words), 4096):
        block = slice(start, start + 4096)
        # As complex numbers, one sum aligns the weights with the counts.
        both = (weighted.weights[block] + 1j * counts.matrix[block]).sorted_indices()
        rows, seen = entry_rows(both), both.data.imag.astype(np.int64)
        scores = np.zeros(both.nnz)
        scores[seen > 0] = _at(pmi[block], rows[seen > 0], both.indices[seen > 0])
        yield pa.table(
            {"word": words.take(rows + start), "role": roles.take(both.indices), "count": seen}
            | {"ppmi": _rounded(scores), "weight": _rounded(both.data.real)}
        )


def _at(matrix: Sparse, rows: Dense, columns: Dense) -> Dense:
    values: Dense = matrix.sorted_indices()[rows, columns] if len(rows) else np.zeros(0)
    return values


def _rounded(values: Dense) -> Dense:
    return np.where(values > 0, values.astype(np.float64).round(DECIMALS).clip(min=10.0**-DECIMALS), 0.0)
