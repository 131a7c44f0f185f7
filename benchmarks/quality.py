"""How good are a knowledge base's weights? The mesh score, and agreement with human judgements.

`--tune` uses the tuning halves and shards. Without it, the other halves and shards are reported.
"""

from __future__ import annotations

import argparse
import csv
import random
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from scipy.stats import spearmanr

import afford
from afford.store.manifest import read_manifest
from afford.store.tables import Tables
from benchmarks.corpus import texts

Event = tuple[str, str, str]  # ARG0, verb, ARG1
UNREAD = {True: ("wikipedia-001", "fiction-001"), False: ("wikipedia-002", "fiction-002")}
UNREAD_WORDS = 750_000  # of each
SETS = ("similarity/simlex666", "similarity/men3k", "fit/mcrae", "fit/sp10k_dobj", "fit/sp10k_nsubj")


def events(kb: Path) -> Iterator[Event]:
    """Those whose two arguments are common nouns."""
    for part in Tables(read_manifest(kb).tables(kb)).parts("frames", ["predicate", "negated", "arguments"]):
        for frame in part.to_pylist():
            nouns = {
                argument["label"]: [filler["word"] for filler in argument["fillers"] if filler["kind"] == "noun"]
                for argument in frame["arguments"]
            }
            if not frame["negated"]:
                yield from (
                    (one, frame["predicate"], other) for one in nouns.get("ARG0", ()) for other in nouns.get("ARG1", ())
                )


def unseen_events(kb: Path, unread: Path) -> list[Event]:
    """Up to 5,000 events whose known words never shared a frame in `kb`, and whose verb is not among its top 20."""
    tables = Tables(read_manifest(kb).tables(kb))
    known = set(tables.read("words", ["text"])["text"].to_pylist())
    candidates = sorted({event for event in events(unread) if {event[0], event[2]} <= known})
    common = dict(Counter(verb for _, verb, _ in events(kb)).most_common(20))
    pairs = {(one, other) for one, _, other in candidates}
    for part in tables.parts("frames", ["arguments"]):
        for arguments in part["arguments"].to_pylist():
            words = [filler["word"] for argument in arguments for filler in argument["fillers"]]
            pairs.difference_update((one, other) for one in words for other in words)
    fresh = [event for event in candidates if (event[0], event[2]) in pairs and event[1] not in common]
    return random.Random(0).sample(fresh, min(5000, len(fresh)))


def judgements(data: Path, name: str, tune: bool) -> list[list[str]]:
    with (data / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    return [row for row in rows if zlib.crc32(" ".join(row[:2]).encode()) % 2 == (0 if tune else 1)]


def or_zero(score: Callable[..., float], *arguments: str) -> float:
    try:
        return score(*arguments)
    except afford.UnknownWord:
        return 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("kb", type=Path, help="built from neither the -001 nor the -002 shards")
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as unread:
        documents = (text for shard in UNREAD[options.tune] for text in texts(options.data, shard, UNREAD_WORDS))
        afford.build(None, unread, texts=documents, evidence=False)
        held_out = unseen_events(options.kb, Path(unread))
    with afford.load(options.kb) as kb:
        ranked = (([row.predicate for row in kb.mesh(one, other)], verb) for one, verb, other in held_out)
        total = sum(1 / (verbs.index(verb) + 1) for verbs, verb in ranked if verb in verbs)
        print(f"mesh score {total / len(held_out):.3f} on {len(held_out):,} events")
        for name in SETS:
            rows = judgements(options.data, name, options.tune)
            if name.startswith("fit"):
                ours = [or_zero(kb.fit, noun, f"{verb}|{role}") for verb, noun, role, _ in rows]
            else:
                ours = [or_zero(kb.similarity, one, other) for one, other, _ in rows]
            print(f"{name} {spearmanr(ours, [float(row[-1]) for row in rows]).statistic:.3f} on {len(rows):,} rows")


if __name__ == "__main__":
    main()
