"""The default weighting on small corpora, beside raw PPMI and the paper's: python -m benchmarks.small DATA RUNS"""

from __future__ import annotations

import argparse
import logging
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa

import afford
from afford.graph_schema import embedded_files
from afford.store.manifest import Settings, read_manifest
from afford.store.tables import Tables
from benchmarks import events, judgements
from benchmarks.corpus import HELD_OUT, TUNING, Joined, graph_of, labelled, shipped_vector_file, texts

SOURCES = ("wikipedia-000", "fiction-000")
PAPER_MIN_COUNTS = {100_000: 2, 1_000_000: 10, 10_000_000: 100}  # its own 100 leaves little of the smaller two


def corpus(data: Path, runs: Path, words: int) -> list[Tables]:
    """Half Wikipedia and half fiction."""
    if words == 10_000_000:
        return [labelled(data, runs, name) for name in SOURCES]
    root = runs / f"text-{words}"
    sample = [text[: 3 * words] for name in SOURCES for text in texts(data, name, words // 2)]
    afford.build(None, root, texts=sample, evidence=False)
    return [Tables.of(root)]


def with_ppmi_as_weights(root: Path) -> Path:
    """Turns a default graph into one with no smoothing at all."""
    tables = Tables.of(root)
    edges, words = tables.read("weights"), tables.read("words")
    edges = edges.drop_columns("weight").append_column("weight", edges["ppmi"])
    squares = edges.append_column("square", pa.array(edges["ppmi"].to_numpy() ** 2)).group_by("word")
    norms = dict(
        zip(*squares.aggregate([("square", "sum")]).select(["word", "square_sum"]).to_pydict().values(), strict=True)
    )
    norm = pa.array([norms.get(text, 0) ** 0.5 for text in words["text"].to_pylist()])
    tables.write("weights", [edges.filter(edges["count"].to_numpy() > 0)])
    tables.write("words", [words.drop_columns("norm").append_column("norm", norm)])
    roles = tables.read("roles").drop_columns("emphasis")
    tables.write("roles", [roles.append_column("emphasis", pa.repeat(1.0, len(roles)))])
    for name in ("prototypes", "vectors", "neighbours"):
        tables.write(name, ())
    embedded_files.create(Joined(tables.folder, ()), read_manifest(root))
    return root


def measures(root: Path, data: Path, unseen: list[events.Event], known: set[str], tune: bool) -> str:
    """Judgements are of the rows whose words the corpus has, as a small one lacks most."""
    with afford.load(root) as kb:
        figures = [f"mesh {events.mesh_score(kb, unseen):.3f}"]
        for title, name in (("SimLex-666", "simlex666"), ("MEN", "men3k"), ("SP-10K object", "sp10k_dobj")):
            rows = judgements.rows_of(data, name)
            is_fit = name.startswith("sp10k")
            chosen = np.array(rows)[judgements.half(rows, tune)].tolist()
            rows = [row for row in chosen if row[1] in known and (is_fit or row[0] in known)]
            scores = judgements.fits(kb, rows) if is_fit else judgements.similarities(kb, rows, "roles")
            figures.append(f"{title} {judgements.agreement(scores, rows):.3f} ({len(rows)})")
    return "  ".join(figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("runs", type=Path)
    parser.add_argument("--tune", action="store_true")
    options = parser.parse_args()
    data, runs = options.data, options.runs
    logging.getLogger("afford").setLevel(logging.ERROR)
    unread = labelled(data, runs, TUNING[0] if options.tune else HELD_OUT)
    for words, least in PAPER_MIN_COUNTS.items():
        shards = corpus(data, runs, words)
        with tempfile.TemporaryDirectory(dir=runs) as scratch:
            default = graph_of(Path(scratch, "default"), shards, Settings(evidence=False))
            with afford.load(default) as kb:
                known = events.seen_words(kb)
            test = data, events.unseen_events(Joined(runs, shards), unread, known), known, options.tune
            print(f"{words:,} words\n  default   {measures(default, *test)}", flush=True)
            print(f"  raw PPMI  {measures(with_ppmi_as_weights(default), *test)}", flush=True)
            settings = Settings("paper", str(shipped_vector_file(runs)), least, evidence=False)
            print(f"  paper     {measures(graph_of(Path(scratch, 'paper'), shards, settings), *test)}", flush=True)


if __name__ == "__main__":
    main()
