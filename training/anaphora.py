"""Fit the focus network's weights on GUM train and GAP development: python -m training.anaphora DATA

A first fit lets the network read the texts; the weights are then fitted to what its units did. Cross-validation
gives the figures to choose designs by, and the activation above which `build` believes an answer.
"""

from __future__ import annotations

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from afford.anaphora.document import read_document
from afford.anaphora.evidence import WEIGHTS
from afford.anaphora.reading import Model
from afford.resolving import graph_of, opened
from benchmarks.anaphora_sets import Row, accuracy, answered, confident_marks, gap, gap_f1, gum
from training.anaphora_committee import fit
from training.anaphora_examples import Example

TARGET = Path(__file__).parent.parent / "anaphora" / "data" / WEIGHTS
FOLDS = 4
PRECISION = 0.9


def lowest_threshold(rows: list[Row]) -> float:
    """The lowest activation, in hundredths, above which the answers are precise enough."""
    return min((t for t in np.arange(50, 100) / 100 if np.mean(confident_marks(rows, t)) >= PRECISION), default=0.99)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kb", help="default: the starter graph")
    options = parser.parse_args()
    documents = [Example(text) for text in gum(options.data, "train")]
    snippets = [Example(text) for text in gap(options.data, "development")]
    # GAP has only he and she, in Wikipedia, so GUM counts twice.
    everything = documents * 2 + snippets
    model = Model(graph_of(opened(options.kb)), weights=fit(everything))
    for example in documents + snippets:
        example.listen(model)
    gum_rows, gap_rows = [], []
    for fold in range(FOLDS):
        held = documents[fold::FOLDS], snippets[fold::FOLDS]
        weights = fit([example for example in everything if example not in held[0] + held[1]])
        resolver = partial(read_document, model=replace(model, weights=weights))
        for rows, examples in zip((gum_rows, gap_rows), held, strict=True):
            rows += answered((example.text for example in examples), resolver)
    threshold = lowest_threshold(gum_rows)
    marks = confident_marks(gum_rows, threshold)
    print(f"Cross-validated: GUM accuracy {accuracy(gum_rows):.1f}, GAP F1 {gap_f1(gap_rows):.1f}")
    print(f"From {threshold}: {len(marks)} of GUM's {len(gum_rows)} pronouns, {np.mean(marks):.1%} right")
    replace(fit(everything), confident=np.array(threshold, np.float32)).save(TARGET)


if __name__ == "__main__":
    main()
