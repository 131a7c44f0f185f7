"""Watching a reading: the focus units after each word, and the names of the units in a coalition."""

from __future__ import annotations

from collections import Counter

import numpy as np

from afford.anaphora.mentions import NAME, SELF
from afford.anaphora.reading import Reading

_DIGITS = 3
_AFTERTHOUGHT = 4  # iterations after the last word, for passing activity to die down


class Tracer:
    def __init__(self) -> None:
        self.focus: list[tuple[dict[str, float], dict[str, float]]] = []
        self.coalitions: list[list[str]] = []
        self._uses: Counter[str] = Counter()
        self._lead_in: dict[int, str] = {}

    def __call__(self, reading: Reading, repeated: int) -> None:
        wiring, names = reading.wiring, self._entity_names(reading, len(self.focus) - repeated)

        def active(units: np.ndarray, entities: np.ndarray) -> dict[str, float]:
            outputs = reading.simulation.outputs(units[entities]).round(_DIGITS)
            return {names[entities[place]]: float(outputs[place]) for place in outputs.nonzero()[0]}

        for token in reading.words():
            if token >= repeated:
                self.focus.append((active(wiring.discourse, wiring.topics), active(wiring.actor, wiring.actors)))
        reading.simulation.step(_AFTERTHOUGHT)
        units = _unit_names(reading, names)
        groups = (
            [units[unit] for unit in group.tolist() if unit in units] for group in reading.simulation.coalitions()
        )
        self.coalitions = [group for group in groups if len(group) > 1]

    def _entity_names(self, reading: Reading, shift: int) -> list[str]:
        """Each by its first mention, numbered if that repeats. One that an earlier passage knew keeps its name."""
        names, tokens, known = [], reading.candidates.passage.tokens, self._lead_in
        self._lead_in = {}
        for entity in reading.candidates.entities:
            first = next((mention for mention in entity.mentions if mention.kind == NAME), entity.mentions[0])
            keys = [5 * (mention.head + shift) + mention.kind for mention in entity.mentions]
            if first.kind == SELF:
                name = "speaker"
            elif keys[0] in known and known[keys[0]] not in names:
                name = known[keys[0]]
            else:
                words = tokens[first.start : first.end]
                name = " ".join(words[len(words) > 1 and words[0].lower() in ("a", "an", "the", "some") :])
                name = name.replace(" ,", ",").replace(" 's", "'s").replace(" ’s", "’s").replace(" - ", "-")
                self._uses[name] += 1
                name += f" ({self._uses[name]})" * (self._uses[name] > 1)
            names.append(name)
            self._lead_in.update(dict.fromkeys(keys, name))
        return names


def _unit_names(reading: Reading, entities: list[str]) -> dict[int, str]:
    wiring, slots = reading.wiring, reading.wiring.slots
    concepts = entities + [reading.candidates.passage.words[token] for token in wiring.others]
    senses = [name for own in wiring.meanings for name in [f" ({sense.name})" for sense in own] or [""]]
    names = {
        unit: f"sense: {concepts[concept]}{sense}"
        for unit, concept, sense in zip(wiring.senses.tolist(), wiring.sense_concept, senses, strict=True)
    }
    for unit, instance in zip(reading.schemas.schemas.tolist(), slots.instances, strict=True):
        names[unit] = f"schema: {instance.name}"
    level = reading.schemas
    for unit, filling, concept in zip(level.fillings.tolist(), slots.fillings, level.fillers, strict=True):
        names[unit] = f"slot: {slots.instances[filling.instance].name} {filling.slot} = {concepts[concept]}"
    for kind, units in (("discourse", wiring.discourse), ("actor", wiring.actor)):
        names |= {unit: f"{kind} focus: {name}" for unit, name in zip(units.tolist(), entities, strict=False)}
    return names
