"""Each command from a cold start, and scoring in bulk: python -m benchmarks.interfaces [KB...] [--neo4j URI]

With no folder, the starter graph. The time of a question is the median of three runs.
"""

from __future__ import annotations

import argparse
import csv
import logging
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import afford
from afford import queries
from afford.measures import COLUMNS
from afford.starter import or_starter
from afford.store.manifest import read_manifest
from afford.store.tables import Tables

AFFORD = str(Path(sys.executable).with_name("afford"))
ROWS = 100_000
TEXT = "The cup held some tea. She drank it."
COMMANDS = (
    "mesh shop tea",
    "mesh man hand --any-role --why",
    "roles man",
    "fillers have|ARG1",
    "similar man",
    "similar man woman",
    "compare man woman",
    "plausible man have hand",
    "examples man have|ARG0",
    "info",
)
BARE = """
import sys, ladybug
database = ladybug.Database(sys.argv[1], read_only=True, buffer_pool_size=3 << 30, max_db_size=1 << 36)
parameters = dict(word1="shop", word2="tea", arg1="ARG0", arg2="ARG1", top=10)
print(ladybug.Connection(database).execute(sys.argv[2], parameters).get_all())
"""


def seconds(*command: object, runs: int = 3) -> float | None:
    """None if the command does not apply, as `examples` does not to the starter graph."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        if subprocess.run(list(map(str, command)), input=TEXT, capture_output=True, text=True).returncode:
            return None
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def show(name: str, taken: float | None) -> None:
    print(f"{name:36} {'failed' if taken is None else f'{taken:6.2f} s'}", flush=True)


def print_cold(root: Path, option: list[object]) -> None:
    bare = sys.executable, "-c", BARE, Tables.of(root).folder / "graph.lbug", queries.text("mesh")
    pairs = [(seconds(AFFORD, "mesh", "shop", "tea", *option, runs=1), seconds(*bare, runs=1)) for _ in range(7)]
    ours, floor = map(statistics.median, zip(*pairs, strict=True))
    print(f"cold mesh {ours:.2f} s; a bare script {floor:.2f} s; {ours / floor:.1f}×")


def print_questions(option: list[object]) -> None:
    for command in COMMANDS:
        show(command, seconds(AFFORD, *command.split(), *option))


def print_changes(root: Path) -> None:
    """Exports, and then changes to a copy."""
    with tempfile.TemporaryDirectory() as scratch:
        for kind, *words in (["npz"], ["svd"], ["concat"], ["csv"], ["graphml", "shop", "tea"]):
            target = Path(scratch, f"{kind}.bin")
            show(f"export {kind}", seconds(AFFORD, "export", kind, target, *words, "--kb", root, runs=1))
        if not read_manifest(root).starter:
            copy, note = shutil.copytree(root, Path(scratch, "kb")), Path(scratch, "note.txt")
            note.write_text(TEXT)
            for name, command in (("add a file", "build"), ("add it again", "build"), ("remove it", "remove")):
                show(name, seconds(AFFORD, command, note, "--kb", copy, runs=1))


def print_bulk(root: Path, neo4j: str | None = None) -> None:
    """Rows of nouns from the 10,000 commonest, and verbs from the 1,000 commonest."""
    rng = random.Random(0)
    option = ["--kb", root, *(["--neo4j", neo4j] if neo4j else [])]
    with afford.load(root, neo4j=neo4j) as kb, tempfile.TemporaryDirectory() as scratch:
        nouns = [row.word for row in kb.words(10_000)]
        verbs = [row["text"] for row in kb.cypher(queries.text("verbs"))[:1000]]
        roles = [f"{verb}|ARG1" for verb in verbs]
        for measure, columns in zip(COLUMNS, ((nouns, nouns), (nouns, roles), (nouns, verbs, nouns)), strict=True):
            rows = [tuple(map(rng.choice, columns)) for _ in range(ROWS)]
            started = time.perf_counter()
            kb.score(measure, rows)
            show(f"{ROWS:,} {measure}, Python", time.perf_counter() - started)
            with Path(scratch, "rows.csv").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([COLUMNS[measure], *rows])
            show(f"{ROWS:,} {measure}, CSV", seconds(AFFORD, "score", measure, file.name, *option, runs=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kbs", nargs="*", type=Path)
    parser.add_argument("--neo4j", metavar="URI", help="a server that holds the last of them")
    options = parser.parse_args()
    logging.getLogger("afford").setLevel(logging.ERROR)
    show("--help", seconds(AFFORD, "--help"))
    show("import afford", seconds(sys.executable, "-c", "import afford"))
    for command in ("label", "resolve"):
        show(f"{command}, two sentences", seconds(AFFORD, command))
    for kb in options.kbs or [None]:
        print(kb or "the starter graph")
        root, option = or_starter(kb), ["--kb", kb] if kb else []
        print_cold(root, option)
        print_questions(option)
        print_bulk(root)
        print_changes(root)
    if options.neo4j:
        print("the same on Neo4j")
        print_questions(["--neo4j", options.neo4j])
        print_bulk(root, options.neo4j)


if __name__ == "__main__":
    main()
