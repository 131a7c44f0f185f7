"""Reading a passage: its words arrive one at a time, and each pronoun's pool is read once its sentence has ended."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from afford.anaphora.affordances import Graph
from afford.anaphora.candidates import NOTHING, Candidates
from afford.anaphora.dynamics import DYNAMICS, Dynamics
from afford.anaphora.evidence import Weights, shipped_weights, weigh
from afford.anaphora.levels import CASE, EVIDENCE, FOCUS, SCHEMA, SENSE
from afford.anaphora.mentions import NAME, Mention
from afford.anaphora.options import Options
from afford.anaphora.schema_level import SchemaLevel
from afford.anaphora.schemas import Schema
from afford.anaphora.simulation import Simulation
from afford.anaphora.slots import consult
from afford.anaphora.wiring import Wiring
from afford.store.errors import AffordError
from afford.store.records import Sentence

LESIONS = {"sense": SENSE, "case": CASE, "schema": SCHEMA, "focus": FOCUS, "evidence": EVIDENCE}
_STRETCH = 96  # tokens that are read with one part of the network running


@dataclass(frozen=True)
class Model:
    """All that a network is built from, besides the text. `cut` names the levels whose links are to be silent."""

    graph: Graph
    schemas: Sequence[Schema] = ()
    cut: Sequence[str] = ()
    weights: Weights = field(default_factory=shipped_weights)
    dynamics: Dynamics = DYNAMICS

    def __post_init__(self) -> None:
        if unknown := [name for name in self.cut if name not in (*LESIONS, "graph")]:
            raise AffordError(f"There is no level {unknown[0]!r} to cut. Choose from {', '.join(LESIONS)} and graph.")


@dataclass(frozen=True)
class Answer:
    pronoun: Mention
    antecedent: Mention | None
    activation: float


class Reading:
    def __init__(self, sentences: Sequence[Sentence] | Candidates, model: Model) -> None:
        self.candidates = own = sentences if isinstance(sentences, Candidates) else Candidates.of(sentences)
        graph = {} if "graph" in model.cut else consult(model.graph, own.entities)
        self.wiring = Wiring(own, graph, model.schemas, model.dynamics)
        self._evidence = weigh(own, model.weights)
        self.schemas = SchemaLevel(self.wiring)
        self.options = Options(self.wiring, self.schemas, self._evidence, model.weights.pathways)
        network = self.wiring.network
        for name in LESIONS.keys() & model.cut:
            network.cut(network.at_level(LESIONS[name]))
        self.simulation = Simulation(network, [])
        self.settled = np.zeros(len(own.option_entity))

    def words(self) -> Iterator[int]:
        """Yields each token once the network has dwelt on it."""
        wiring, simulation, bounds = self.wiring, self.simulation, self.candidates.first_option.tolist()
        decided = defaultdict(list)
        for pronoun, token in enumerate(wiring.decision.tolist()):
            decided[token].append(pronoun)
        for token, (unit, time) in enumerate(zip(wiring.lexical.tolist(), wiring.dwell.tolist(), strict=True)):
            if token % _STRETCH == 0:
                simulation.run_only(wiring.network.needed(token, token + _STRETCH))
            if unit >= 0:
                simulation.activate(unit)
            if time:
                simulation.step(time)
            if token in decided:
                own = slice(bounds[decided[token][0]], bounds[decided[token][-1] + 1])
                self.settled[own] = simulation.outputs(self.options.units[own])
            yield token

    def run(self) -> list[Answer]:
        last = self.wiring.decision.max(initial=-1)
        for token in self.words():
            if token >= last:
                break
        return self.answers()

    def answers(self) -> list[Answer]:
        """Each pool's most active option, named by the mention that gave it most evidence."""
        own, answers = self.candidates, []
        best = np.zeros(len(self.settled), np.intp)
        order = np.lexsort((self._evidence.pairs, own.kind[own.pair_mention] == NAME))
        best[own.pair_option[order]] = own.pair_mention[order]
        bounds = own.first_option.tolist()
        for pronoun, start, end in zip(own.pronouns.tolist(), bounds, bounds[1:], strict=False):
            winner = start + int(self.settled[start:end].argmax())
            antecedent = None if own.option_entity[winner] == NOTHING else own.mentions[best[winner]]
            answers.append(Answer(own.mentions[pronoun], antecedent, float(self.settled[winner])))
        return answers
