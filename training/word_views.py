"""Several pretrained views of the same words. Each errs in its own way, so together they beat any one."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from nltk.corpus import wordnet
from transformers import AutoModel, AutoTokenizer

from afford.weighting.arrays import Dense, unit_rows


def encode(model_name: str, texts: list[str]) -> Dense:
    """Mean-pooled states, in batches of one length."""
    model = AutoModel.from_pretrained(model_name, dtype=torch.bfloat16).eval()
    pieces = AutoTokenizer.from_pretrained(model_name)(texts, truncation=True, max_length=24)["input_ids"]
    lengths = np.array([len(ids) for ids in pieces])
    states = np.zeros((len(texts), model.config.hidden_size), np.float32)
    with torch.inference_mode():
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, 1 + len(rows) * length // 1024):
                output = model(torch.tensor([pieces[row] for row in batch]))
                states[batch] = output.last_hidden_state.float().mean(1).numpy()
    return unit_rows(states)


def definitions(words: list[str]) -> Dense:
    """Of each word's commonest WordNet sense and its first noun sense; zero for a word that WordNet lacks."""
    owners, texts = [], []
    for row, word in enumerate(words):
        if senses := wordnet.lemmas(word):
            commonest = max(senses, key=lambda sense: sense.count())
            for sense in dict.fromkeys(sense.synset() for sense in (commonest, *wordnet.lemmas(word, "n")[:1])):
                owners.append(row)
                texts.append(f"{word}: {sense.definition()}")
    states = encode("sentence-transformers/all-MiniLM-L6-v2", texts)
    summed = np.zeros((len(words), states.shape[1]), np.float32)
    np.add.at(summed, owners, states)
    return unit_rows(summed)


VIEWS: dict[str, Callable[[list[str]], Dense]] = {
    "e5": lambda words: encode("intfloat/e5-small-v2", words),
    "definitions": definitions,
    "mpnet": lambda words: encode("sentence-transformers/all-mpnet-base-v2", words),
}


def view(name: str, words: list[str], runs: Path) -> Dense:
    """Kept in `runs`, as each takes minutes."""
    path = runs / f"view-{name}.npy"
    if not path.exists():
        np.save(path, VIEWS[name](words).astype(np.float16))
    return np.load(path).astype(np.float32)
