"""Words per CPU-second from text to triples, beside spaCy's parser and AllenNLP, on the same Wikipedia text."""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from afford.ingest.formats.stream import ReadOptions
from afford.ingest.listing import Listing
from afford.ingest.running import Runner
from afford.ingest.shards import Passage, in_shards, label_shard, locate_sentences
from afford.ingest.sources import STRINGS, Source
from benchmarks.corpus import texts

SHARD = "wikipedia-011"
PEER_SENTENCES = {"bilstm": 640, "bert": 96}  # AllenNLP is too slow for the whole text, so it gets a random sample


def shards(documents: list[str]) -> Iterator[list[Passage]]:
    passages = Listing([], [], Counter()).read([Source(STRINGS, strings=documents)], ReadOptions())
    return in_shards(passages, lambda passage: len(passage.text))


def count_words(documents: list[str]) -> int:
    return sum(len(text.split()) for text in documents)


def afford_rate(documents: list[str]) -> float:
    wall_rate(["The shop sells tea."], workers=1)  # loads the model
    started = time.process_time()
    wall_rate(documents, workers=1)
    return count_words(documents) / (time.process_time() - started)


def spacy_rate(pipeline: str, documents: list[str]) -> float:
    import spacy

    parser = spacy.load(pipeline, exclude=["tagger", "ner", "lemmatizer", "attribute_ruler", "senter"])
    paragraphs = [line for text in documents for line in text.split("\n") if line]
    started = time.process_time()
    for _ in parser.pipe(paragraphs, batch_size=64):
        pass
    return count_words(documents) / (time.process_time() - started)


def allennlp_rate(python: str, model: str, documents: list[str]) -> float:
    sentences = [
        text for shard in shards(documents) for part in shard for _, text, _ in locate_sentences(part.text, None)
    ]
    sample = random.Random(0).sample(sentences, PEER_SENTENCES[model])
    command = [python, str(Path(__file__).with_name("allennlp_peer.py")), model]
    output = subprocess.run(
        command,
        input=json.dumps(sample),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    )
    return count_words(sample) / float(output.stdout.split()[-1])


def wall_rate(documents: list[str], workers: int) -> float:
    started = time.perf_counter()
    for _ in Runner(workers).map(label_shard, shards(documents)):
        pass
    return count_words(documents) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--spacy", metavar="PIPELINE", help="en_core_web_sm, or its folder")
    parser.add_argument("--allennlp", metavar="PYTHON", help="an interpreter with allennlp-models 2.10.1")
    parser.add_argument("--workers", action="store_true", help="also compare two workers with one, on a million words")
    options = parser.parse_args()
    documents = list(texts(options.data, SHARD, 200_000))
    ours = afford_rate(documents)
    print(f"afford, text to triples  {ours:8,.0f} words per CPU-second", flush=True)
    peers = {"spaCy, parsing only": lambda: spacy_rate(options.spacy, documents)} if options.spacy else {}
    for model in PEER_SENTENCES if options.allennlp else ():
        peers[f"AllenNLP {model}"] = lambda model=model: allennlp_rate(options.allennlp, model, documents)
    for name, measure in peers.items():
        rate = measure()
        print(f"{name:24} {rate:8,.0f}   afford is {ours / rate:.1f}×", flush=True)
    if options.workers:
        documents = list(texts(options.data, SHARD, 1_000_000))
        one, two = wall_rate(documents, 1), wall_rate(documents, 2)
        print(f"words a second: one worker {one:,.0f}, two {two:,.0f} ({two / one:.2f}×)")


if __name__ == "__main__":
    main()
