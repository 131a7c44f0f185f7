"""How good is the starter graph? python -m benchmarks.quality DATA RUNS

Prints the half of each set that was not tuned on, then the whole set. `--tune` prints the tuning halves alone.
"""

from __future__ import annotations

import argparse
import logging
from functools import partial
from pathlib import Path

import numpy as np

import afford
from afford.store.manifest import Settings
from benchmarks import events, judgements
from benchmarks.corpus import HELD_OUT, Joined, graph_of, labelled, shard_names, shipped_vector_file


def print_judgements(kb: afford.KnowledgeBase, data: Path, tune: bool) -> None:
    by_roles = {f"{title}, roles alone": judgements.SIMILARITY[title] for title in ("SimLex-666", "MEN")}
    for sets, measure in (
        (judgements.SIMILARITY, judgements.similarities),
        (by_roles, partial(judgements.similarities, by="roles")),
        (judgements.FIT, judgements.fits),
        (judgements.PLAUSIBILITY, judgements.plausibilities),
    ):
        for title, name in sets.items():
            rows = judgements.rows_of(data, name)
            chosen = judgements.half(rows, tune)
            if not chosen.any() or (tune and title == "WS-ALL"):  # it contains WS-SIM
                continue
            scores = measure(kb, rows)
            line = f"{title:26} {judgements.agreement(scores[chosen], np.array(rows)[chosen]):.3f}"
            whole = f"  whole {judgements.agreement(scores, rows):.3f}  known {np.mean(~np.isnan(scores)):.1%}"
            print(line + whole * (not tune), flush=True)
    if not tune:
        print(
            "Glenberg and Robertson: afforded first in {:.0%} of {} pairs".format(*judgements.afforded_first(kb, data))
        )


def print_mesh_scores(kb: afford.KnowledgeBase, data: Path, runs: Path) -> None:
    shards = [labelled(data, runs, name) for name in shard_names(data)]
    unseen = events.unseen_events(Joined(runs, shards), labelled(data, runs, HELD_OUT), events.seen_words(kb))
    ours = events.mesh_score(kb, unseen)
    print(f"mesh score {ours:.3f} on {len(unseen):,} events; a constant answer {events.constant_score(unseen):.3f}")
    settings = Settings("paper", str(shipped_vector_file(runs)), evidence=False)
    with afford.load(graph_of(runs / "paper", shards, settings)) as paper:
        theirs = events.mesh_score(paper, unseen)
    print(f"--method paper on the same text and vectors {theirs:.3f}: {ours / theirs:.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("runs", type=Path, nargs="?", help="keeps the labelled shards; without it, no mesh score")
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    logging.getLogger("afford").setLevel(logging.ERROR)
    with afford.load() as kb:
        print_judgements(kb, options.data, options.tune)
        if options.runs and not options.tune:
            print_mesh_scores(kb, options.data, options.runs)


if __name__ == "__main__":
    main()
