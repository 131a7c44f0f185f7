"""What --resolve-pronouns does to the mesh score on fiction: python -m benchmarks.resolved_counts DATA RUNS"""

from __future__ import annotations

import shutil
import sys
import tempfile
from pathlib import Path

import afford
from afford.store.tables import Tables
from benchmarks import events
from benchmarks.corpus import labelled

READ, UNREAD = "fiction-000", "fiction-002"


def main(data: Path, runs: Path) -> None:
    read, unread = labelled(data, runs, READ), labelled(data, runs, UNREAD)
    unseen = None
    with tempfile.TemporaryDirectory(dir=runs) as scratch:
        root = shutil.copytree(runs / "shards" / READ, Path(scratch, "kb"))
        for resolve in (False, True):
            report = afford.build(None, root, min_count=0, evidence=False, resolve_pronouns=resolve)
            resolved = sum(Tables.of(root).read("resolved")["count"].to_pylist())
            with afford.load(root) as kb:
                unseen = unseen or events.unseen_events(read, unread, events.seen_words(kb))
                score = events.mesh_score(kb, unseen)
            print(f"{resolved:,} of {report.triples:,} triples resolved: mesh score {score:.4f}; {report.seconds}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
