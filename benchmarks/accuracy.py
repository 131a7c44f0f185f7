"""Head and span F1 of the shipped labeller, end to end from the treebank's tokens: predicates are found, not given."""

from __future__ import annotations

import argparse
import json
import lzma
from collections import Counter
from pathlib import Path

from afford.ingest.labeller import Labeller
from afford.ingest.version import MODEL

Scored = set[tuple[object, ...]]


def is_scored(label: str) -> bool:
    return label.startswith("ARG") and label not in ("ARGM-LVB", "ARGM-PRR")


def arguments(rows: list[dict], labeller: Labeller) -> tuple[list[tuple], list[tuple]]:
    """Gold and predicted (label, sentence, predicate, head, start, end)."""
    gold = [
        (argument["label"], index, frame["predicate"], argument["head"], argument["start"], argument["end"])
        for index, row in enumerate(rows)
        for frame in row["frames"]
        if row["xpos"][frame["predicate"]].startswith("VB")
        for argument in frame["args"]
        if is_scored(argument["label"])
    ]
    found = [
        (argument.label, index, frame.predicate, argument.head, argument.start, argument.end)
        for index, sentence in enumerate(labeller.label(row["tokens"] for row in rows))
        for frame in sentence.frames
        for argument in frame.args
        if is_scored(argument.label)
    ]
    return gold, found


def scores(gold: Scored, found: Scored) -> str:
    right = 100 * len(gold & found)
    return (
        f"P {right / max(1, len(found)):.1f}  R {right / len(gold):.1f}  F1 {2 * right / (len(gold) + len(found)):.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["ewt-test", "masc"], help="choose between models on ewt-dev only")
    parser.add_argument("--model", type=Path, default=MODEL)
    parser.add_argument("--roles", action="store_true", help="also print head F1 for each role")
    parser.add_argument("--sentences", type=int, help="only the first so many")
    options = parser.parse_args()
    labeller = Labeller(model=options.model)
    for name in options.sets:
        with lzma.open(options.data / "srl" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
            both = arguments([json.loads(line) for line in lines][: options.sentences], labeller)
        heads = [{argument[:4] for argument in side} for side in both]
        spans = [{argument[:3] + argument[4:] for argument in side} for side in both]
        print(f"{name}: heads {scores(*heads)} | spans {scores(*spans)}")
        for label, count in Counter(argument[0] for argument in heads[0]).most_common(14 if options.roles else 0):
            print(f"  {label:9} {count:5}  {scores(*({item for item in side if item[0] == label} for side in heads))}")


if __name__ == "__main__":
    main()
