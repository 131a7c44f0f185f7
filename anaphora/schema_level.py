"""The schema level: a schema and a filler together fire a slot, which then feeds both."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from afford.anaphora.levels import SCHEMA
from afford.anaphora.network import indexes, peers
from afford.anaphora.slots import HORIZON, WEAKENING
from afford.anaphora.units import Indexes
from afford.anaphora.wiring import Wiring


def _numbered(keys: list[tuple[object, ...]]) -> Indexes:
    numbers: dict[tuple[object, ...], int] = defaultdict(lambda: len(numbers))
    return indexes([numbers[key] for key in keys])


class SchemaLevel:
    """`schemas` has a unit for each of the slots' instances, and `fillings` one for each of their fillings."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring, self._network, self._constants = wiring, wiring.network, wiring.dynamics
        self._entities, below = indexes([(own.entity, own.below) for own in wiring.slots.instances]).reshape(-1, 2).T
        first, last = wiring.first[self._entities], wiring.last[self._entities]
        self.schemas = self._network.place(SCHEMA, first, last, decay=self._constants.schema_decay)
        specific = below < 0
        owners, senses = wiring.senses_of(self._entities[specific])
        self._network.link(senses, self.schemas[specific][owners], self._constants.sense_to_schema)
        upward = WEAKENING * self._constants.schema_decay
        self._network.link(self.schemas[below[~specific]], self.schemas[~specific], upward)
        self._add_fillings()

    def _add_fillings(self) -> None:
        wiring, network, constants = self._wiring, self._network, self._constants
        rows = wiring.slots.fillings
        instances, tokens, stated, many = (
            indexes([(f.instance, f.token, f.stated, f.many) for f in rows]).reshape(-1, 4).T
        )
        gains = np.array([row.strength for row in rows]) * np.where(stated, 1.0, constants.derived_discount)
        slots, self.fillers = _numbered([row[:2] for row in rows]), wiring.concept_at[tokens]
        # One unit serves every mention of a filler.
        _, kept, numbers = np.unique(slots * len(wiring.first) + self.fillers, return_index=True, return_inverse=True)
        schemas, entities = self.schemas[instances], self._entities[instances]
        first, last = tokens[kept], np.where(stated, wiring.last[entities], 0)[kept]
        np.minimum.at(first, numbers, tokens)
        np.maximum.at(last, numbers, tokens + HORIZON // 2)
        self.fillings = units = network.place(SCHEMA, first, last, decay=constants.schema_decay)[numbers]

        owners, senses = wiring.senses_of(self.fillers[kept])
        own = kept[owners]
        network.link(senses, units[own], constants.filling_gain * gains[own], gates=schemas[own])
        network.link(units[own], senses, constants.filling_to_sense * gains[own], gates=senses)
        network.link(schemas[own], senses, constants.priming * stated[own])
        # The loop lasts only as long as the word that evoked the schema is active.
        owners, senses = wiring.senses_of(entities[kept])
        own = kept[owners]
        network.link(units[own], schemas[own], constants.filling_to_schema * gains[own], gates=senses)
        own = np.flatnonzero(wiring.discourse[entities] >= 0)
        focus, words = wiring.discourse[entities[own]], wiring.lexical[tokens[own]]
        network.link(schemas[own], focus, constants.filling_to_focus * gains[own], gates=words)
        if stated.any():
            wiring.dwell[tokens[stated > 0]] = constants.slot_time
            several = kept[(stated & many)[kept] > 0]
            network.regulate(units[several], 0.0, constants.filling_limit, slots[several])
            self._allow_one(kept[many[kept] == 0], np.flatnonzero(many == 0), slots, wiring.lexical[tokens])

    def _allow_one(self, kept: Indexes, rows: Indexes, slots: Indexes, words: Indexes) -> None:
        """Fillers of the same slot inhibit each other, and the word just read displaces the holder."""
        units, rivalry = self.fillings, self._constants.filling_rivalry
        self._network.inhibit_rivals(units[kept], rivalry, slots[kept])
        mentioned, held = peers(slots[rows], slots[kept])
        mentioned, held = rows[mentioned], kept[held]
        weights = np.where(units[mentioned] == units[held], 2 * rivalry, -2 * rivalry)
        schemas = self.schemas[indexes([self._wiring.slots.fillings[row].instance for row in mentioned.tolist()])]
        self._network.link(words[mentioned], units[held], weights, gates=schemas)
