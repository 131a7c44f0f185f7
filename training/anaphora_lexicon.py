"""Compile the word tables of the focus network: python -m training.anaphora_lexicon KB...

Needs NLTK's `wordnet` and `names` corpora. Each KB is a knowledge base whose sentences give gender and animacy.
"""

from __future__ import annotations

import argparse
import gzip
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from nltk.corpus import names, wordnet
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from afford.anaphora.lexicon import GIVEN, SUFFIX
from afford.anaphora.pronouns import HE, IT, PRONOUNS, SHE
from afford.store.manifest import read_manifest
from afford.store.tables import Tables
from afford.weighting.vectors import shipped_vectors

DATA = Path(__file__).parent.parent / "anaphora" / "data"
MOST_SENSES = 3
PRIOR_COUNTS = 3
GENDERED = {
    HE: "man boy father son brother uncle nephew husband king prince duke lord gentleman grandfather monk boyfriend",
    SHE: "woman girl mother daughter sister aunt niece wife queen princess duchess lady actress grandmother nun widow "
    "girlfriend waitress",
}
Counts = dict[str, np.ndarray]


def write(name: str, lines: list[str]) -> None:
    (DATA / f"{name}.tsv.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def write_senses() -> list[str]:
    """Each common noun's likeliest senses with their shares, and every synset above them. Returns the nouns."""
    rows: dict[object, int] = {}
    synsets: list[str] = []

    def row(synset) -> int:
        if synset not in rows:
            above = sorted(synset.hypernyms(), key=lambda parent: parent.name())
            parent = row(max(above, key=lambda one: sum(lemma.count() for lemma in one.lemmas()))) if above else -1
            rows[synset] = len(synsets)
            synsets.append(f"{synset.name()}\t{synset.lexname().removeprefix('noun.')}\t{parent}")
        return rows[synset]

    senses = {}
    for noun in sorted(word for word in wordnet.all_lemma_names("n") if word.isalpha()):
        # WordNet lists senses commonest first, which is all it says of those that its tagged text lacks.
        lemmas = [lemma for lemma in wordnet.lemmas(noun, "n") if not lemma.synset().instance_hypernyms()]
        uses = np.array([lemma.count() + 1 / rank**2 for rank, lemma in enumerate(lemmas, 1)])
        kept = [index for index in np.argsort(-uses, kind="stable")[:MOST_SENSES] if uses[index] >= uses.max() / 8]
        if kept:
            senses[noun] = " ".join(f"{row(lemmas[i].synset())}:{uses[i] / uses[kept].sum():.2f}" for i in kept)
    write("synsets", synsets)
    write("senses", [f"{noun}\t{own}" for noun, own in senses.items()])
    return list(senses)


def count_bound_pronouns(sentences: pa.Table, counts: Counts) -> None:
    """After Bergsma and Lin (2006): in "Ann sold her car" and "Ann said she left", the pronoun is nearly always Ann."""
    tokens, tags, deps = (pc.list_flatten(sentences[name]) for name in ("tokens", "xpos", "deps"))
    lengths = pc.list_value_length(sentences["tokens"]).to_numpy()
    heads = pc.list_flatten(sentences["heads"]).to_numpy()
    heads = np.where(heads < 0, np.arange(len(heads)), heads + np.repeat(np.cumsum(lengths) - lengths, lengths))

    def among(column: pa.Array, *values: str) -> np.ndarray:
        return pc.is_in(column, pa.array(values)).to_numpy()

    subjects = np.flatnonzero(among(deps, "nsubj", "nsubj:pass"))
    subject_of = np.full(len(heads), -1)
    subject_of[heads[subjects]] = subjects
    pronouns = np.flatnonzero(among(tokens, *PRONOUNS) & among(deps, "nsubj", "nsubj:pass", "nmod:poss"))
    pronouns = pronouns[among(deps, "obj", "obl", "ccomp", "advcl")[heads[pronouns]]]
    verbs = heads[heads[pronouns]]
    inherits = (subject_of[verbs] < 0) & among(deps, "conj", "xcomp", "advcl")[verbs]
    nouns = subject_of[np.where(inherits, heads[verbs], verbs)]
    usable = among(tags, "NN", "NNP")
    usable[heads[among(deps, "conj")]] = False
    keep = (nouns >= 0) & (nouns < pronouns) & usable[nouns]
    columns = tokens.take(nouns[keep]), tags.take(nouns[keep]), tokens.take(pronouns[keep])
    for noun, tag, pronoun in zip(*(column.to_pylist() for column in columns), strict=True):
        if noun.isalpha():
            # "Ann said he left" and "Ann said it rained" are common, and say nothing about Ann.
            weight = 0.1 if pronoun in ("he", "she", "it", "they") else 1.0
            counts[noun.lower() if tag == "NN" else noun.title()][PRONOUNS[pronoun].family] += weight


def smoothed(words: list[str], counts: Counts) -> dict[str, np.ndarray]:
    """Counts shrunk towards what a logistic regression on the word's vector expects."""
    vectors = shipped_vectors().lookup(words)
    vectors = np.c_[vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9), np.ones(len(words))]
    seen = np.array([counts.get(word, np.zeros(4)) for word in words])
    totals = seen.sum(1, keepdims=True)
    known = totals[:, 0] > 0
    inputs, targets = vectors[known], (seen / np.maximum(1, totals / 5))[known]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(inputs @ flat.reshape(-1, 4), 1)
        slope = inputs.T @ (np.exp(logs) * targets.sum(1, keepdims=True) - targets)
        return 0.1 * flat @ flat - (targets * logs).sum(), slope.ravel() + 0.2 * flat

    weights = minimize(loss, np.zeros(4 * vectors.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 80}).x
    shares = (seen + PRIOR_COUNTS * softmax(vectors @ weights.reshape(-1, 4), 1)) / (totals + PRIOR_COUNTS)
    informed = known | vectors[:, :-1].any(1)
    return {word: own for word, own, keep in zip(words, shares, informed, strict=True) if keep}


def write_genders(nouns: list[str], kbs: list[Path]) -> None:
    counts: Counts = defaultdict(lambda: np.zeros(4))
    for kb in kbs:
        for part in Tables(read_manifest(kb).tables(kb)).parts("sentences", ["tokens", "xpos", "heads", "deps"]):
            count_bound_pronouns(pa.table({name: part[name] for name in part.column_names}), counts)
    listed = defaultdict(set)
    for family, file in ((HE, "male.txt"), (SHE, "female.txt")):
        for name in map(str.title, filter(str.isalpha, names.words(file))):
            counts[name][family] += 3
            listed[name].add(family)
    for synset in wordnet.all_synsets("n"):
        name = synset.lemma_names()[0]
        is_thing = synset.lexname() in ("noun.location", "noun.object", "noun.group", "noun.time")
        if is_thing and name.isalpha() and name.istitle() and name not in listed:
            counts[name][IT] += 3
    for noun in nouns:
        kinds = {synset.lexname() for synset in wordnet.synsets(noun, "n")}
        if kinds.isdisjoint(("noun.person", "noun.animal", "noun.group", "noun.Tops")):
            counts[noun][IT] += 2
    for family, words in GENDERED.items():
        for noun in words.split():
            counts[noun][family] += 10
            listed[noun].add(family)
    proper = {word.title() for word in shipped_vectors().rows if word.isalpha()} | set(filter(str.istitle, counts))
    shares = smoothed(sorted({*nouns, *filter(str.islower, counts)}), counts) | smoothed(sorted(proper), counts)
    for word, own in shares.items():
        # What little is left for the other gender is mostly mistakes: "Ann took his hand".
        rare, usual = sorted((HE, SHE), key=own.__getitem__)
        if own[usual] > 0.6 and own[rare] < 0.2 * own[usual] and listed.get(word) == {usual}:
            own[rare] = 0.0
    endings = defaultdict(list)
    for name in filter(str.istitle, counts):
        endings["-" + name[-SUFFIX:].lower()].append(counts[name] / counts[name].sum())
    shares |= {ending: np.mean(own, 0) for ending, own in sorted(endings.items()) if len(own) >= 10}
    digits = {word: "".join(str(min(9, int(10 * share**0.5))) for share in own) for word, own in shares.items()}
    write("genders", [f"{word}\t{own}{GIVEN * (word in listed and word.istitle())}" for word, own in digits.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kbs", nargs="+", type=Path, metavar="KB")
    write_genders(write_senses(), parser.parse_args().kbs)


if __name__ == "__main__":
    main()
