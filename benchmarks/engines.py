"""Loading speed beside py2neo's bulk merge, and the warm latency of every question on both engines."""

from __future__ import annotations

import argparse
import os
import random
import socket
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import py2neo
from py2neo.bulk import merge_nodes, merge_relationships

import afford
from afford.graph_schema import distribution
from afford.store.tables import Tables

CALLS = 3000
PEER_EDGES = 300_000
PEER_BATCH = 10_000
EDGES = "MATCH ()-[edge]->() RETURN count(edge) AS edges"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def py2neo_rate(server: afford.neo4j.Status, kb: Path) -> float:
    """With constraints, and only the edges timed: the first few are a warm-up, on a graph that is still small."""
    client = py2neo.Graph(server.bolt, auth=(server.user, server.password))
    rows = next(Tables.of(kb).parts("weights", rows=PEER_EDGES)).to_pylist()
    for label, column in (("PeerWord", "word"), ("PeerRole", "role")):
        client.run(f"CREATE CONSTRAINT FOR (node:{label}) REQUIRE node.key IS UNIQUE")
        merge_nodes(client.auto(), [{"key": key} for key in {row[column] for row in rows}], (label, "key"))
    edges = [(row["word"], {name: row[name] for name in ("count", "ppmi", "weight")}, row["role"]) for row in rows]
    marks = []
    for start in range(0, len(edges), PEER_BATCH):
        batch = edges[start : start + PEER_BATCH]
        merge_relationships(
            client.auto(), batch, "FILLS", start_node_key=("PeerWord", "key"), end_node_key=("PeerRole", "key")
        )
        marks.append(time.perf_counter())
    return PEER_BATCH * (len(marks) - 6) / (marks[-1] - marks[5])


def questions(kb: afford.KnowledgeBase) -> dict[str, Callable[[afford.KnowledgeBase, int], object]]:
    """Over nouns drawn from the 2,000 commonest, each with its own commonest role."""
    nouns = [row.word for row in kb.words(2000)]
    words, top = (random.Random(0).choices(some, k=CALLS + 1) for some in (nouns, nouns[:10]))
    commonest = {word: max(kb.roles(word), key=lambda row: row.count).role for word in set(words)}
    roles = [commonest[word] for word in words]
    return {
        "mesh": lambda kb, n: kb.mesh(words[n], words[n + 1]),
        "mesh, ten commonest": lambda kb, n: kb.mesh(top[n], top[n + 1]),
        "mesh --any-role": lambda kb, n: kb.mesh(words[n], words[n + 1], any_role=True),
        "mesh --why": lambda kb, n: kb.why(words[n], words[n + 1]),
        "why, ten commonest": lambda kb, n: kb.why(top[n], top[n + 1]),
        "roles": lambda kb, n: kb.roles(words[n], 20),
        "fillers": lambda kb, n: kb.fillers(roles[n], 20),
        "similar": lambda kb, n: kb.similar(words[n]),
        "similarity": lambda kb, n: kb.similarity(words[n], words[n + 1]),
        "compare": lambda kb, n: kb.compare(words[n], words[n + 1]),
        "fit": lambda kb, n: kb.fit(words[n], roles[n]),
        "plausible": lambda kb, n: kb.plausibility(words[n], roles[n].partition("|")[0], words[n + 1]),
        "examples": lambda kb, n: kb.examples(words[n], roles[n]),
        "info": lambda kb, n: kb.info(),
    }


def latency(ask: Callable[[afford.KnowledgeBase, int], object], kb: afford.KnowledgeBase, seconds: float) -> str:
    """The first half of the calls warm up."""
    times: list[float] = []
    while len(times) < CALLS and (sum(times) < seconds or len(times) < 40):
        started = time.perf_counter()
        ask(kb, len(times))
        times.append(time.perf_counter() - started)
    warm = [1000 * one for one in times[len(times) // 2 :]]
    return f"{statistics.median(warm):6.1f} /{statistics.quantiles(warm, n=20)[-1]:6.1f}"


def print_latencies(kb: Path, uri: str) -> None:
    with afford.load(kb) as embedded, afford.load(neo4j=uri, prefix="") as remote:
        print(f"{'ms, median / p95':20} {'embedded':>14} {'Neo4j':>14}")
        for name, ask in questions(embedded).items():
            seconds = 15 if name == "mesh" else 1.5
            print(f"{name:20} {latency(ask, embedded, seconds)} {latency(ask, remote, seconds)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    kb = parser.parse_args().kb
    distribution.neo4j_folder()  # the download is not part of the time
    with tempfile.TemporaryDirectory() as os.environ["AFFORD_HOME"]:
        try:
            started = time.perf_counter()
            server = afford.neo4j.up(kb, bolt_port=free_port(), http_port=free_port())
            seconds = {"neo4j up": time.perf_counter() - started}
            with afford.load(neo4j=server.bolt) as remote:
                edges = remote.cypher(EDGES)[0]["edges"]
            print_latencies(kb, server.bolt)
            peer = py2neo_rate(server, kb)
            started = time.perf_counter()
            afford.neo4j.load(kb, server.bolt, prefix="Again")
            seconds["neo4j load"] = time.perf_counter() - started
        finally:
            afford.neo4j.down(kb)
    print(f"{edges:,} edges. py2neo merges {peer:,.0f} a second.")
    for name, taken in seconds.items():
        print(
            f"{name}: {taken:.0f} s, nodes included; {edges / taken:,.0f} edges a second, {edges / taken / peer:.1f}×"
        )


if __name__ == "__main__":
    main()
