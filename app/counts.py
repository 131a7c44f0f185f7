"""The words × roles matrix of a corpus, with what is known of each word and role."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from afford.ingest.counting import Tallies, add_up, commonest, describe_prepositions, describe_roles
from afford.ingest.lemmas import word_list
from afford.store.errors import AffordError
from afford.store.tables import SCHEMAS, rows_among
from afford.weighting.arrays import Dense, Sparse
from afford.weighting.ppmi import ppmi

CANDIDATES = 30_000  # the commonest words, which alone may be listed as neighbours


@dataclass
class Counts:
    words: pa.Table
    roles: pa.Table
    matrix: Sparse
    prepositions: pa.Table = field(default_factory=SCHEMAS["prepositions"].empty_table)
    resolved: pa.Table = field(default_factory=SCHEMAS["resolved"].empty_table)

    def texts(self) -> list[str]:
        texts: list[str] = self.words["text"].to_pylist()
        return texts

    def with_words(self, texts: Iterable[str]) -> Counts:
        """Adds those that it lacks, with no observations. A name stands for its lower case, unless that is a noun."""
        nouns, known = word_list("nouns"), set(self.texts())
        known |= {text.lower() for text in known} - nouns
        new = [text for text in dict.fromkeys(texts) if text not in known]
        kinds = ["noun" if text in nouns else "other" for text in new]
        extra = pa.table({"text": new, "kind": kinds, "count": [0] * len(new)}, self.words.schema)
        matrix = self.matrix.copy()
        matrix.resize(len(self.words) + len(new), len(self.roles))
        return replace(self, words=pa.concat_tables([self.words, extra]), matrix=matrix)

    def is_kind(self, *kinds: str) -> Dense:
        mask: Dense = pc.is_in(self.words["kind"], pa.array(kinds)).to_numpy()
        return mask

    def candidates(self) -> Dense:
        totals = self.matrix.sum(axis=1) * ~self.is_kind("pronoun", "number")
        ranked = np.argsort(-totals, kind="stable")[:CANDIDATES]
        return np.sort(ranked[totals[ranked] > 0])

    def ppmi(self) -> Sparse:
        return ppmi(self.matrix, pc.dictionary_encode(self.roles["arg"].combine_chunks()).indices.to_numpy())


def frequent_counts(tallies: Tallies, least: int, *, brown_only: bool = False, spared: Iterable[str] = ()) -> Counts:
    """Of the words and roles seen at least `least` times. The `spared` words are kept however rare."""
    roles, words = describe_roles(tallies.expressions), commonest(tallies.kinds, ["word"], "kind")
    roles = roles.filter(pc.greater_equal(roles["count"], least))
    is_spared = pc.is_in(words["word"], pa.array(list(spared), pa.string()))
    words = words.filter(pc.or_(pc.greater_equal(words["count"], least), is_spared))
    if brown_only:
        roles = rows_among(roles, "predicate", word_list("brown"))
    pairs, resolved = (
        rows_among(rows_among(table, "word", words["word"]), "role", roles["name"])
        for table in (tallies.pairs, tallies.resolved)
    )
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
    return Counts(words, roles, matrix, prepositions, resolved)
