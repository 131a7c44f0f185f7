"""Helpers shared by the tests."""

import json
import random
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

from afford.ingest.formats.stream import ReadOptions
from afford.ingest.sources import find_sources
from afford.store.tables import SCHEMAS, Tables

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
AFFORD = [sys.executable, "-m", "afford"]


def run(*arguments, stdin=None, **options):
    """The real command, in its own process."""
    return subprocess.run(
        [*AFFORD, *map(str, arguments)], input=stdin, capture_output=True, text=True, timeout=300, **options
    )


def tables_of(kb):
    return Tables.of(kb)


def snapshot(kb, names=tuple(SCHEMAS)):
    return {name: tables_of(kb).read(name) for name in names}


def counts_of(kb):
    counts = Counter()
    for row in tables_of(kb).read("counts").to_pylist():
        counts[row["word"], row["role"]] += row["count"]
    return counts


def read_documents(path, left_out=None, **options):
    left_out = Counter() if left_out is None else left_out
    return [
        doc for source in find_sources([path], left_out) for doc in source.documents(ReadOptions(**options), left_out)
    ]


def read_texts(path, **options):
    return [document.text for document in read_documents(path, **options)]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_corpus(path, documents, seed=0):
    """JSON Lines of about 4,000 characters each, shuffled from the examples' sentences."""
    rng = random.Random(seed)
    text = " ".join(
        " ".join(file.read_text(encoding="utf-8").splitlines()[1:]) for file in sorted(EXAMPLES.glob("*.txt"))
    )
    sentences = [sentence.strip() + "." for sentence in text.split(".") if sentence.strip()]
    lines = (json.dumps({"text": " ".join(rng.sample(sentences, 60))}) + "\n" for _ in range(documents))
    return write(path, "".join(lines))


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [one.getsockname()[1] for one in sockets]
    for one in sockets:
        one.close()
    return ports
