"""The fitted weights, and the hidden units that weigh grammar and agreement before a passage is read."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from afford.anaphora.candidates import Candidates
from afford.anaphora.features import Features
from afford.anaphora.lexicon import DATA
from afford.anaphora.pronouns import IT, PLAIN
from afford.anaphora.units import Indexes, Reals

WEIGHTS = "weights.npz"
# What excites an option besides the evidence units. Each has a fitted weight for he or she, for it, and for they.
PATHWAYS = ("discourse", "actor", "animate", "inanimate", "case", "schema")
# Too rare in the training texts to be learnt: it rains, it is noon.
_AMBIENT = frozenset(
    "rain rains rained raining snow snows snowed snowing hailed hailing drizzled drizzling thundered sunny rainy "
    "cloudy windy foggy noon midnight o'clock o’clock dusk dawn".split()
)
_AMBIENT_ODDS = 8.0
# GAP's two names always agree with the pronoun, so fitting alone makes too little of agreement.
_CLASH_ODDS = 6.0
Table = NDArray[np.float32]


@dataclass(frozen=True)
class Weights:
    """`mentions`, `pronouns` and `pairs` have a row for each feature value and a column for each hidden unit."""

    mentions: Table
    pronouns: Table
    pairs: Table
    readout: Table  # from the hidden units to an option, and to a chain of two pronouns
    nothing: Table  # from a pronoun's own features to its having no antecedent
    pathways: Table
    confident: Table  # the activation from which `build` believes an answer

    def save(self, path: Path) -> None:
        tables = {name: table.astype(np.float16 if table.ndim else np.float32) for name, table in vars(self).items()}
        np.savez_compressed(path, allow_pickle=False, **tables)


@cache
def shipped_weights() -> Weights:
    with np.load(DATA / WEIGHTS) as file:
        return Weights(**{name: table.astype(np.float32) for name, table in file.items()})


@dataclass(frozen=True)
class Evidence:
    """Log odds."""

    pairs: Reals
    options: Reals
    chains: Reals


def _summed(rows: Indexes, table: Table) -> Table:
    count, width = rows.shape
    chosen = csr_array(
        (np.ones(rows.size, np.float32), rows.ravel(), np.arange(count + 1) * width), (count, len(table))
    )
    summed: Table = chosen @ table
    return summed


def weigh(candidates: Candidates, weights: Weights) -> Evidence:
    features = Features(candidates)
    hidden = _summed(features.pairs, weights.pairs)
    hidden += _summed(features.mentions, weights.mentions)[features.mention]
    hidden += _summed(features.pronouns, weights.pronouns)[candidates.pronouns.searchsorted(features.anaphor)]
    # Not `@`, which would wake the BLAS threads and leave them spinning.
    outputs = np.einsum("ij,kj->ik", np.maximum(hidden, 0), weights.readout.T.copy()).astype(float)
    pairs, chains = outputs[: len(candidates.pair_mention), 0], outputs[len(candidates.pair_mention) :, 1]
    pairs -= _CLASH_ODDS * candidates.clashing_pairs()
    odds = np.bincount(candidates.pair_option, np.exp(pairs), len(candidates.option_entity))
    options = np.log(odds + 1e-30)
    options[candidates.first_option[:-1]] = weights.nothing[features.pronouns].sum(1) + ambient_odds(candidates)
    return Evidence(pairs, options, chains)


def ambient_odds(candidates: Candidates) -> Reals:
    pronouns, words = candidates.pronouns, candidates.passage.words
    ambient = np.array([words[governor] in _AMBIENT for governor in candidates.governor[pronouns].tolist()], bool)
    plain = (candidates.family[pronouns] == IT) & (candidates.use[pronouns] == PLAIN)
    odds: Reals = _AMBIENT_ODDS * (ambient & plain & (candidates.head[pronouns] < candidates.governor[pronouns]))
    return odds
