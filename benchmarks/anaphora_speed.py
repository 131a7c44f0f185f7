"""CPU time of the simulator by links, and of resolving beside labelling: python -m benchmarks.anaphora_speed DATA"""

from __future__ import annotations

import argparse
import json
import lzma
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

import afford
from afford.anaphora.document import read_document
from afford.anaphora.network import Network
from afford.anaphora.simulation import Simulation
from afford.resolving import make_model

T = TypeVar("T")
NOVEL = 160_000  # words


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def iteration_seconds(links: int) -> float:
    """Ten links a unit, a tenth of them conjunctive, and pools of twenty."""
    random, network = np.random.default_rng(0), Network()
    units = network.add(links // 10, decay=0.2)
    gates = np.where(random.random(links) < 0.1, random.choice(units, links), -1)
    network.link(random.choice(units, links), random.choice(units, links), random.normal(0.05, 0.2, links), gates=gates)
    network.regulate(units, 1.0, 4.0, units // 20)
    simulation, iterations = Simulation(network), min(5000, 10**8 // links)
    simulation.activate(units[::3])
    return timed(lambda: simulation.step(iterations))[1] / iterations


def documents(data: Path, shard: str, count: int) -> list[str]:
    with lzma.open(data / "corpus" / f"{shard}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in islice(lines, count)]


def compare(name: str, texts: list[str], kb: str | None) -> None:
    labelled, labelling = timed(lambda: [afford.label(text, workers=1) for text in texts])
    with afford.load(kb) as opened:
        model = make_model(opened)
        first, again = (timed(lambda: [read_document(own, model) for own in labelled])[1] for _ in range(2))
    words = sum(len(text.split()) for text in texts)
    figures = f"{1e6 * again / words:.0f} | {first / labelling:.2f} | {again / labelling:.2f}"
    print(f"| {name} | {words:,} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kb", help="default: the starter graph")
    options = parser.parse_args()
    print("| Links | µs an iteration | ns a link |\n|--:|--:|--:|")
    for links in (1_000, 10_000, 100_000, 1_000_000):
        seconds = iteration_seconds(links)
        print(f"| {links:,} | {1e6 * seconds:,.0f} | {1e9 * seconds / links:.1f} |")
    afford.resolve("The girl had a book. She read it.", options.kb)  # loads the labeller and the word tables
    novel = "\n\n".join(documents(options.data, "fiction-002", 200)).split(" ")  # its documents are chapters
    print("\n| Text | Words | µs a word | Over labelling, first time | With the graph's rows remembered |")
    print("|---|--:|--:|--:|--:|")
    for words in (NOVEL // 64, NOVEL // 8, NOVEL):
        compare("fiction, as one text", [" ".join(novel[:words])], options.kb)
    compare("500 short articles", documents(options.data, "simplewiki-001", 500), options.kb)


if __name__ == "__main__":
    main()
