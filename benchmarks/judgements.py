"""Agreement with human judgements, through the public API. An unknown word gets the lowest score."""

from __future__ import annotations

import csv
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu, spearmanr

import afford

SIMILARITY = {
    "SimLex-666": "simlex666",
    "SimLex-999": "simlex999",
    "WS-SIM": "ws353_sim",
    "WS-ALL": "ws353_all",
    "MEN": "men3k",
    "RG-65": "rg65",
}
FIT = {
    "McRae": "mcrae",
    "SP-10K object": "sp10k_dobj",
    "SP-10K subject": "sp10k_nsubj",
    "Ferretti instruments": "ferretti_instrument",
    "Ferretti locations": "ferretti_location",
}
PLAUSIBILITY = {"PEP-3K": "pep3k_valid", "20Q": "20q_valid"}
_ROLES = {"instrument": ("ARGM-MNR", "ARG2"), "location": ("ARGM-LOC",)}
_TOO_SMALL_TO_SPLIT = 300


def rows_of(data: Path, name: str) -> list[list[str]]:
    with next(data.glob(f"*/{name}.tsv")).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


def half(rows: list[list[str]], tune: bool) -> np.ndarray:
    """Marks the tuning half or the reported one. A small set is never tuned on, and is reported whole."""
    if len(rows) < _TOO_SMALL_TO_SPLIT:
        return np.full(len(rows), not tune)
    return np.array([zlib.crc32(" ".join(row[:2]).encode()) % 2 != tune for row in rows])


def agreement(scores: np.ndarray, rows: Sequence[Sequence[str]]) -> float:
    """AUC for labels of 0 and 1, and otherwise Spearman's correlation."""
    scores, gold = np.nan_to_num(scores, nan=-1e9), np.array([float(row[-1]) for row in rows])
    if set(gold) == {0, 1}:
        return mannwhitneyu(scores[gold == 1], scores[gold == 0]).statistic / gold.sum() / (gold == 0).sum()
    return spearmanr(scores, gold).statistic


def similarities(kb: afford.KnowledgeBase, rows: list[list[str]], by: str = "both") -> np.ndarray:
    def one(first: str, second: str) -> float:
        try:
            return kb.similarity(first, second, by=by)
        except afford.UnknownWord:
            return np.nan

    return np.array([one(*row[:2]) for row in rows])


def fits(kb: afford.KnowledgeBase, rows: list[list[str]]) -> np.ndarray:
    pairs = [(noun, f"{verb}|{label}") for verb, noun, role, _ in rows for label in _ROLES.get(role, (role,))]
    return np.fmax.reduce(kb.score("fit", pairs)["fit"].to_numpy().reshape(len(rows), -1), axis=1)


def plausibilities(kb: afford.KnowledgeBase, rows: list[list[str]]) -> np.ndarray:
    return kb.score("plausibility", [row[:3] for row in rows])["plausibility"].to_numpy()


def afforded_first(kb: afford.KnowledgeBase, data: Path) -> tuple[float, int]:
    """How often Glenberg and Robertson's afforded object suits the verb better than the other; a tie counts half."""
    lines = (data / "plausibility" / "glenberg_robertson.jsonl").read_text(encoding="utf-8").splitlines()
    items: dict[object, dict[str, float]] = {}
    for row in map(json.loads, lines):
        pairs = [(row["object"].split()[-1], f"{row['central_word']}|{label}") for label in _ROLES["instrument"]]
        best = kb.score("fit", pairs)["fit"].fillna(0).max() if row["condition"] != "related" else 0
        items.setdefault((row["experiment"], row["item"], row["variant"]), {})[row["condition"]] = best
    wins = [
        np.sign(one["afforded"] - one["nonafforded"]) for one in items.values() if len(one) > 1 and "afforded" in one
    ]
    return (np.mean(wins) + 1) / 2, len(wins)
