"""Time and peak memory as things grow.

`corpus`: 1M against 10M words. `matrix`: weighting at the paper's size. `mesh`: 5M against 50M edges.
"""

from __future__ import annotations

import argparse
import json
import lzma
import random
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa

import afford
from afford.counts import Counts
from afford.graph_schema import embedded_files
from afford.store.folder import writing
from afford.store.manifest import Manifest, Settings
from afford.store.tables import SCHEMAS, Tables
from afford.weighing import by_paper, by_shrinkage, similar_words
from afford.weight_tables import write_weighted
from afford.weighting import paper
from afford.weighting.arrays import Sparse
from afford.weighting.settings import Shrinkage
from afford.weighting.vectors import Vectors
from benchmarks.corpus import texts

SHARDS = ("wikipedia-000", "fiction-000")
WORDS, ROLES, SAMPLE = 155_000, 18_000, 300
ROLES_A_WORD = 323


def timed_build(inputs: list[Path], kb: Path) -> tuple[float, float]:
    """Seconds, and the labelling stage's peak memory: the sum over all its processes."""
    started = time.perf_counter()
    process = psutil.Popen(
        [sys.executable, "-m", "afford", "build", *inputs, "--kb", kb, "--json"], stdout=subprocess.PIPE
    )
    peaks, busy = [0.0, 0.0], 0.0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children()]
            later = (kb / "builds").exists()
            peaks[later] = max(peaks[later], sum(member.memory_info().rss for member in family) / 1e9)
            if not later and len(family) > 2:
                busy = max(busy, sum(sum(member.cpu_times()[:2]) for member in family))
        time.sleep(0.25)
    seconds, report = time.perf_counter() - started, json.load(process.stdout)
    print(f"{seconds:.0f} s {report['seconds']}; peak {peaks[0]:.2f} GB labelling, {peaks[1]:.2f} GB after;", end=" ")
    print(
        f"{busy / report['seconds']['labelling']:.2f} cores busy labelling; {report['edges']:,} FILLS edges", flush=True
    )
    return seconds, peaks[0]


def corpus(data: Path, kb: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tenth = Path(folder, "tenth.jsonl.xz")
        with lzma.open(tenth, "wt") as file:
            file.writelines(
                json.dumps({"text": text}) + "\n" for shard in SHARDS for text in texts(data, shard, 490_000)
            )
        small = timed_build([tenth], Path(folder, "kb"))
    large = timed_build([data / "corpus" / f"{shard}.jsonl.xz" for shard in SHARDS], kb)
    print(f"ten times the words: {large[0] / small[0]:.1f}× the time, {large[1] / small[1]:.2f}× the labelling memory")


def synthetic() -> tuple[Counts, Vectors]:
    """Zipfian words and roles. Words come in families of 60 with near vectors and shared favourite roles."""
    rng = np.random.default_rng(0)
    families = rng.permutation(WORDS) // 60

    def zipf(size: int, draws: int, offset: int) -> np.ndarray:
        return (offset * (1 + size / offset) ** rng.random(draws) - offset).astype(np.int32)

    words = np.concatenate([np.arange(WORDS, dtype=np.int32).repeat(100), zipf(WORDS, 20_000_000, 10)])
    favourites = (zipf(ROLES, len(words), 1) * 7 + families[words] * 131) % ROLES
    roles = np.where(rng.random(len(words)) < 0.5, zipf(ROLES, len(words), 10), favourites).astype(np.int32)
    matrix = Sparse((np.ones(len(words), np.int64), (words, roles)), shape=(WORDS, ROLES))
    vectors = rng.standard_normal((WORDS // 60 + 1, 300), np.float32)[families] + 0.8 * rng.standard_normal(
        (WORDS, 300), np.float32
    )
    names = [f"word{row}" for row in range(WORDS)]
    word_table = pa.table({"text": names, "kind": ["noun"] * WORDS, "count": matrix.sum(axis=1)})
    return Counts(word_table, role_table(matrix.sum(axis=0)), matrix), Vectors.of(names, vectors)


def role_table(counts: np.ndarray) -> pa.Table:
    verbs, labels = [f"verb{role // 4}" for role in range(ROLES)], [f"ARG{role % 4}" for role in range(ROLES)]
    names = [f"{verb}|{label}" for verb, label in zip(verbs, labels, strict=True)]
    shares = dict.fromkeys(("subject_share", "sole_share", "object_share"), np.zeros(ROLES))
    return pa.table({"name": names, "predicate": verbs, "arg": labels, "usual": [""] * ROLES, "count": counts} | shares)


def gensim_seconds(counts: Counts, vectors: Vectors) -> float:
    """The paper's interpolation one word at a time, scaled up from a sample."""
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(300)
    keyed.add_vectors(list(vectors.rows), vectors.take(np.arange(WORDS)))
    keyed.fill_norms()
    rounded = paper.round_half_down(counts.ppmi())
    started = time.perf_counter()
    for word in keyed.index_to_key[:: WORDS // SAMPLE][:SAMPLE]:
        near = [(word, 1.0), *((other, cosine) for other, cosine in keyed.most_similar(word, topn=100) if cosine > 0.5)]
        alphas = np.array([cosine for _, cosine in near])
        mean = alphas @ rounded[[keyed.key_to_index[other] for other, _ in near]] / alphas.sum()
        np.ceil(mean - 0.5) ** 2
    return (time.perf_counter() - started) * WORDS / SAMPLE


def stage(name: str, folder: Path) -> None:
    """Each runs in its own process, so that the peak is its own."""
    counts, vectors = synthetic()
    started = time.perf_counter()
    if name == "gensim":
        print(f"gensim loop: {gensim_seconds(counts, vectors):.0f} s, from {SAMPLE} words")
        return
    weighted = by_paper(counts, vectors) if name == "paper" else by_shrinkage(counts, vectors, Shrinkage())
    detail = f"weights alone {time.perf_counter() - started:.0f} s, {weighted.weights.nnz:,} of them"
    if name == "default":
        write_weighted(Tables(folder), weighted, similar_words(weighted))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{name}: {time.perf_counter() - started:.0f} s, peak {peak:.1f} GB; {detail}", flush=True)


def random_graph(root: Path, words: int) -> None:
    """Each word has about `ROLES_A_WORD` roles, drawn evenly."""
    rng = np.random.default_rng(0)
    with writing(root) as writer:
        tables = writer.start_draft()
        for name in SCHEMAS:
            tables.write(name, ())
        texts, roles = pa.array([f"word{row}" for row in range(words)]), role_table(np.ones(ROLES, int))
        tables.write(
            "words", [pa.table([texts, *(pa.repeat(one, words) for one in ("noun", 1, 1.0))], SCHEMAS["words"].names)]
        )
        tables.write("roles", [roles.append_column("emphasis", pa.repeat(1.0, ROLES))])

        def edges(start: int) -> pa.Table:
            rows, columns = np.nonzero(rng.random((min(1000, words - start), ROLES), np.float32) < ROLES_A_WORD / ROLES)
            numbers = rng.integers(2, size=len(rows)), np.zeros(len(rows)), rng.random(len(rows)).round(6)
            return pa.table([texts.take(rows + start), roles["name"].take(columns), *numbers], SCHEMAS["weights"].names)

        totals = {"edges": tables.write("weights", map(edges, range(0, words, 1000)))}
        manifest = Manifest("0", "0", "", Settings(evidence=False), totals)
        started = time.perf_counter()
        embedded_files.create(tables, manifest)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(
            f"loading {totals['edges']:,} edges: {time.perf_counter() - started:.0f} s, peak {peak:.1f} GB", flush=True
        )
        writer.commit(manifest)


def mesh_scaling(folder: Path) -> None:
    """Calls alternate between the two graphs, so that both meet the same machine."""
    sizes = (WORDS // 10, WORDS)
    for words in sizes:
        random_graph(folder / str(words), words)
    kbs = [afford.load(folder / str(words)) for words in sizes]
    for name in ("words not asked before", "the same words again"):
        rng, times = random.Random(0), np.zeros((1000, 2))
        for call in range(len(times)):
            for place, (kb, words) in enumerate(zip(kbs, sizes, strict=True)):
                started = time.perf_counter()
                kb.mesh(f"word{rng.randrange(words)}", f"word{rng.randrange(words)}")
                times[call, place] = 1000 * (time.perf_counter() - started)
        small, large = np.median(times, axis=0)
        print(f"mesh, {name}: {small:.1f} ms with a tenth of the words, {large:.1f} ms with all; {large / small:.2f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("corpus", "matrix", "mesh", "gensim", "paper", "default"))
    parser.add_argument("paths", nargs="*", type=Path, help="for corpus: DATA, and a new folder for the 10M-word build")
    options = parser.parse_args()
    if options.what == "corpus":
        corpus(*options.paths)
    elif options.what == "matrix":
        with tempfile.TemporaryDirectory() as folder:
            for name in ("gensim", "paper", "default"):
                subprocess.run([sys.executable, "-m", "benchmarks.scale", name, folder], check=True)
    elif options.what == "mesh":
        with tempfile.TemporaryDirectory() as folder:
            mesh_scaling(Path(folder))
    else:
        stage(options.what, *options.paths)


if __name__ == "__main__":
    main()
