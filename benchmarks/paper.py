"""Loureiro and Jorge's (2018) Tables 1, 3, 4 and 5, ours beside theirs: python -m benchmarks.paper DATA RUNS

As in the paper, each set is used whole, and pairs with an unknown word are left out and counted.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from afford.counts import Counts, frequent_counts
from afford.ingest.counting import tally
from afford.ingest.formats.vectors import read_vectors
from afford.store.errors import AffordError
from afford.store.observations import observations
from afford.store.tables import Tables
from afford.weighing import Corpus, by_paper
from afford.weight_tables import Weighted
from afford.weighting import paper
from afford.weighting.arrays import Dense, Sparse, in_blocks, unit_rows
from afford.weighting.ppmi import ppmi
from afford.weighting.reduction import truncated_svd, unit_roles
from afford.weighting.vectors import Vectors, shipped_vectors, train_fasttext
from benchmarks import judgements
from benchmarks.corpus import HELD_OUT, Joined, labelled, saved_vectors, shard_names

TABLE_1 = {
    ("shop", "tea"): "sell import cure",
    ("doctor", "patient"): "diagnose prescribe treat",
    ("newspaper", "face"): "cover expose poke",
    ("man", "cup"): "drink pour spill",
}
TABLE_4 = {
    "batman": "foil|ARG0 flirt|ARGM-MNR apprehend|ARG0",
    "hogwarts": "ambush|ARGM-MNR rock|ARGM-LOC express|ARG0",
    "turing": "travel|ARGM-TMP pass|ARGM-ADV solve|ARG0",
    "florida": "base|ARGM-MNR vacation|ARG1 reside|ARGM-DIS",
    "object-oriented": "define|ARG1 define|ARG0 use|ARG1",
    "dancing": "dance|ARG0 dance|ARGM-MNR dance|ARGM-LOC",
}
TABLE_5 = {
    "fastText": {"A": ".426 .419 .779 .702 .751 .799", "M+": ".461 .412 .734 .577 .687 .802"}
    | {"SVD(M+)": ".436 .386 .672 .509 .599 .789"},
    "pretrained": {"A": ".523 .504 .839 .791 .836 .859", "M+": ".513 .468 .780 .619 .744 .814"}
    | {"M+ ∥ A": ".540 .521 .846 .771 .829 .857"},
}


def correlation(data: Path, name: str, words: list[str], matrix: Sparse | Dense) -> tuple[float, float]:
    """Spearman's, and the share of pairs covered."""
    places = {word: place for place, word in enumerate(words)}
    pairs = judgements.rows_of(data, name)
    rows = [row for row in pairs if row[0].lower() in places and row[1].lower() in places]
    sides = [matrix[[places[row[side].lower()] for row in rows]] for side in (0, 1)]
    ones, others = (unit_rows(side if isinstance(side, np.ndarray) else side.toarray() * 1.0) for side in sides)
    known = ones.any(axis=1) & others.any(axis=1)
    return judgements.agreement((ones * others).sum(axis=1)[known], np.array(rows)[known]), known.sum() / len(pairs)


def whole_spans(shards: Iterable[Tables], counts: Counts) -> Sparse:
    """Counts of every word of each argument, not only of its head noun phrase."""
    total = Sparse(counts.matrix.shape, dtype=np.int32)
    for shard in shards:
        sentences, frames = shard.read("sentences", ["id", "tokens"]), shard.read("frames")
        frames = frames.filter(pc.invert(frames["negated"])).combine_chunks()
        tokens = sentences["tokens"].combine_chunks()
        words = pc.index_in(pc.utf8_lower(tokens.flatten()), counts.words["text"]).fill_null(-1).to_numpy()
        arguments, owners = pc.list_flatten(frames["arguments"]).chunk(0), pc.list_parent_indices(frames["arguments"])
        verbs = pc.replace_substring_regex(frames["predicate"], "_.*", "").take(owners)
        names = pc.binary_join_element_wise(verbs, arguments.field("label"), "|")
        roles = pc.index_in(names, counts.roles["name"]).fill_null(-1).to_numpy()
        first = tokens.offsets.take(pc.index_in(frames["sentence"], sentences["id"]).take(owners)).to_numpy()
        starts, ends = (first + arguments.field(name).to_numpy() for name in ("start", "end"))
        lengths = (ends - starts) * (roles >= 0)
        found = words[np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)]
        places = found[found >= 0], np.repeat(roles, lengths)[found >= 0]
        total += Sparse((np.ones(len(places[0]), np.int32), places), shape=total.shape)
    return total


def print_table_3(data: Path, spans: Sparse, counts: Counts, vectors: Vectors, standard: Weighted) -> None:
    def row(title: str, theirs: str, words: list[str], matrix: Sparse) -> None:
        score, covered = correlation(data, "men3k", words, matrix)
        zeros = 100 - 100 * matrix.nnz / np.prod(matrix.shape)
        print(f"{title:22} {score:.3f} ({round(3000 * (1 - covered)):3}) {zeros:6.2f}    {theirs}", flush=True)

    print(f"Table 3: MEN (pairs missed) and % of zeros in {counts.matrix.shape}; ours, then theirs")
    row("L", ".249 (1) 98.71", counts.texts(), spans)
    row("L+H", ".309 (47) 99.41", counts.texts(), counts.matrix)
    row("L+H P", ".606 (47) 99.58", counts.texts(), ppmi(counts.matrix, np.zeros(len(counts.roles), int)))
    row("L+H A+P", ".611 (47) 99.59", counts.texts(), counts.ppmi())
    shares = paper.lending_shares(standard.cosines, standard.counts.words["count"].to_numpy() > 0)[::50]
    weights = standard.counts.ppmi()
    filled = sum(in_blocks(shares.shape[0], 128, lambda rows: (shares[rows] @ weights).nnz))
    print(f"{'L+H A+P 0.5':22} {'':11} {100 - 100 * filled / shares.shape[0] / weights.shape[1]:6.2f}    N/A <41.2")
    for threshold, theirs in ((0.5, ".687 (0) 98.21"), (0.6, ".654 (14) 97.98"), (0.4, ".668 (0) 98.77")):
        try:
            weighted = standard if threshold == paper.THRESHOLD else by_paper(counts, vectors, threshold)
        except AffordError as error:
            print(f"L+H A+P {threshold} HDR        {str(error).partition(', so')[0]}    {theirs}")
        else:
            row(f"L+H A+P {threshold} HDR", theirs, weighted.counts.texts(), weighted.weights)


def print_table_5(data: Path, source: str, weighted: Weighted) -> None:
    print(f"Table 5 with {source} vectors: {', '.join(judgements.SIMILARITY)}; % covered; theirs")
    words, reduced = weighted.counts.texts(), truncated_svd(weighted.weights)
    unit = Sparse(unit_roles(weighted.weights))
    both = Sparse(sparse.hstack([unit, Sparse(unit_rows(weighted.vectors))], format="csr"))
    for title, matrix in (("A", weighted.vectors), ("M+", weighted.weights), ("SVD(M+)", reduced), ("M+ ∥ A", both)):
        scores, covered = np.transpose(
            [correlation(data, name, words, matrix) for name in judgements.SIMILARITY.values()]
        )
        ours = " ".join(f"{score:.3f}" for score in scores)
        print(f"{title:8} {ours}  {min(covered):.0%} to {max(covered):.0%}    {TABLE_5[source].get(title, '')}")


def print_tables_1_and_4(weighted: Weighted) -> None:
    places = {word: place for place, word in enumerate(weighted.counts.texts())}
    names = weighted.counts.roles["name"].to_pylist()

    def roles(word: str) -> Counter[str]:
        row = weighted.weights[[places[word]]] if word in places else Sparse((1, 1))
        return Counter({names[column]: weight for column, weight in zip(row.indices, row.data, strict=True)})

    print("Tables 1 and 4: ours / theirs")
    for (one, other), theirs in TABLE_1.items():
        first, second = roles(one), roles(other)
        scores = Counter({name[:-5]: first[name] * second[f"{name[:-1]}1"] for name in first if name.endswith("|ARG0")})
        print(f"{one}, {other}: {' '.join(verb for verb, _ in (+scores).most_common(3)) or '(none)'} / {theirs}")
    for word, theirs in TABLE_4.items():
        print(f"{word}: {' '.join(name for name, _ in roles(word).most_common(3)) or '(unknown)'} / {theirs}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("runs", type=Path, help="keeps the labelled shards and the fastText vectors")
    parser.add_argument("--epochs", type=int, default=5, help="of fastText; each takes ten minutes of one core")
    options = parser.parse_args()
    data, runs = options.data, options.runs
    corpus = Joined(runs, (labelled(data, runs, name) for name in (*shard_names(data), HELD_OUT)))
    path = runs / f"fasttext-{options.epochs}.bin"
    saved_vectors(path, lambda: train_fasttext(Corpus(corpus), paper.MIN_COUNT, options.epochs))
    fasttext = Vectors.of(*read_vectors(str(path), lambda rank, word: True))
    tallies = tally(observations(corpus, "paper"), Counter())
    assert tallies
    counts = frequent_counts(tallies, paper.MIN_COUNT, brown_only=True)
    for source, vectors in (("fastText", fasttext), ("pretrained", shipped_vectors())):
        weighted = by_paper(counts, vectors)
        if source == "fastText":
            print_table_3(data, whole_spans(corpus.shards, counts), counts, vectors, weighted)
        print_table_5(data, source, weighted)
        print_tables_1_and_4(weighted)


if __name__ == "__main__":
    main()
