"""Pronoun accuracy from raw text, beside a baseline and with each level cut: python -m benchmarks.anaphora DATA"""

from __future__ import annotations

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from afford.anaphora.candidates import Candidates
from afford.anaphora.document import Link, read_document
from afford.anaphora.reading import LESIONS
from afford.resolving import make_model
from afford.store.records import Sentence
from benchmarks.anaphora_sets import Row, accuracy, answered, confident_marks, dpr, gap, gap_f1, gum


def nearest_agreeing_noun(sentences: list[Sentence]) -> list[Link]:
    """With the network's own mentions, genders and numbers."""
    own, links = Candidates.of(sentences), []
    for pronoun in own.pronouns.tolist():
        agreeing = np.flatnonzero(own.agrees[own.family[pronoun], :pronoun])
        if len(agreeing):
            noun = own.mentions[agreeing[-1]]
            links.append(Link(own.mentions[pronoun].head, 1.0, noun.head, noun.start, noun.end, kind=noun.kind))
    return links


def starting_with(rows: list[Row], *starts: str) -> list[Row]:
    return [row for row in rows if row[0].text[row[1].start :][:2].lower().startswith(starts)]


def print_details(gap_rows: list[Row], gum_rows: list[Row], threshold: float) -> None:
    anaphoric = [row for row in gum_rows if row[1].status == "anaphoric"]
    for name, starts in (("he, she", ("h", "s")), ("it", ("i",)), ("they", ("t",))):
        own = starting_with(anaphoric, *starts)
        print(f"GUM, {name}: {accuracy(own):.1f} of {len(own)}")
    print(f"GUM, by the antecedent's head word alone: {accuracy(gum_rows, head_only=True):.1f} of {len(anaphoric)}")
    empty = [
        bool(link and not link.has_antecedent) for _, question, link in gum_rows if question.status == "pleonastic"
    ]
    print(f"GUM, non-referring it left without an antecedent: {sum(empty)} of {len(empty)}")
    marks = confident_marks(gum_rows, threshold)
    print(f"GUM, from {threshold:.2f}: {len(marks)} of {len(gum_rows)} pronouns, {np.mean(marks):.1%} right")
    feminine = starting_with(gap_rows, "s") + [r for r in gap_rows if r[0].text[r[1].start :][:3].lower() == "her"]
    masculine = [row for row in gap_rows if row not in feminine]
    print(f"GAP, masculine {gap_f1(masculine):.1f}, feminine {gap_f1(feminine):.1f}")
    print(f"GAP, only the very mention that it marks: {gap_f1(gap_rows, exact=True):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kb", help="default: the starter graph")
    options = parser.parse_args()
    sets = [list(read(options.data, split)) for read, split in ((gap, "validation"), (gum, "dev"), (dpr, "train"))]
    model = make_model(options.kb)
    resolvers = {"nearest agreeing noun": nearest_agreeing_noun}
    resolvers |= {
        f"cut: {name}": partial(read_document, model=replace(model, cut=[name])) for name in (*LESIONS, "graph")
    }
    resolvers["the network"] = partial(read_document, model=model)
    print("| | GAP validation F1 | GUM dev accuracy | DPR accuracy |\n|---|--:|--:|--:|")
    for name, resolver in resolvers.items():
        gap_rows, gum_rows, dpr_rows = (answered(texts, resolver) for texts in sets)
        print(f"| {name} | {gap_f1(gap_rows):.1f} | {accuracy(gum_rows):.1f} | {accuracy(dpr_rows):.1f} |", flush=True)
    print_details(gap_rows, gum_rows, float(model.weights.confident))


if __name__ == "__main__":
    main()
