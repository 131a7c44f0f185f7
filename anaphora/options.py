"""The units that answer pronouns: one for each pronoun and entity, in a winner-take-all pool for each pronoun."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from afford.anaphora.evidence import Evidence, Table
from afford.anaphora.levels import EVIDENCE, LEXICAL, OPTION
from afford.anaphora.mentions import PRONOUN
from afford.anaphora.network import ranges
from afford.anaphora.pronouns import PLAIN
from afford.anaphora.schema_level import SchemaLevel
from afford.anaphora.slots import WEAKENING
from afford.anaphora.units import WEIGHING, Indexes, Reals
from afford.anaphora.wiring import Wiring

_ATTENTION_SPAN = 25  # tokens


class Pathway(NamedTuple):
    """Links to options whose weights are `strengths` times a fitted number."""

    sources: Indexes
    options: Indexes
    strengths: Reals
    on_arrival: bool  # heard only as the pronoun arrives, before the pronoun has changed the focus


class Options:
    def __init__(self, wiring: Wiring, schemas: SchemaLevel, evidence: Evidence, weights: Table) -> None:
        self._wiring, self._own, self._network = wiring, wiring.candidates, wiring.network
        own, network = self._own, self._network
        pronoun, due = own.option_pronoun, wiring.due
        self._last = np.maximum(wiring.decision, due + _ATTENTION_SPAN)
        np.maximum.at(self._last, own.earlier, wiring.decision[own.later])
        self._word = wiring.lexical[wiring.arrival]
        self._present = self._set_by(LEXICAL, wiring.arrival, 0.0)
        self._attention = self._set_by(LEXICAL, due, wiring.dynamics.attention_decay)
        self.units = network.place(OPTION, wiring.arrival[pronoun], self._last[pronoun], kind=WEIGHING)
        network.winner_take_all(self.units, wiring.dynamics.option_feedback, pronoun, low=1.0)
        network.link(self._present[pronoun], self.units, 1.0, site="enable")
        network.link(self._set_by(EVIDENCE, due, 0.0)[pronoun], self.units, evidence.options)
        wiring.dwell[due] = np.maximum(wiring.dwell[due], wiring.dynamics.clause_time)
        chains, earlier, later = own.chained_options()
        network.link(self.units[earlier], self.units[later], evidence.chains[chains])
        self._agreeing = own.agreeing_options()
        self._real = np.flatnonzero(own.option_entity >= 0)
        # In the order of evidence.PATHWAYS.
        self.pathways = [*self._focus(), *self._senses(), self._cases(), self._slots(schemas)]
        sorts = own.sort[own.pronouns][pronoun]
        for (sources, options, strengths, on_arrival), fitted in zip(self.pathways, weights, strict=True):
            targets, scaled = self.units[options], strengths * fitted[sorts[options]]
            if on_arrival:
                network.link(sources, targets, scaled, site="memory", gates=self._word[pronoun[options]])
            else:
                network.link(sources, targets, scaled)
        self._move_focus()

    def _set_by(self, level: int, tokens: Indexes, decay: float) -> Indexes:
        """A unit for each pronoun, switched on by a word."""
        units = self._network.place(level, tokens, self._last, decay=decay)
        self._network.link(self._wiring.lexical[tokens], units, 1.0)
        return units

    def _focus(self) -> list[Pathway]:
        pathways = []
        for units in (self._wiring.discourse, self._wiring.actor):
            sources = units[self._own.option_entity]
            options = np.flatnonzero((sources >= 0) & self._agreeing)
            pathways.append(Pathway(sources[options], options, np.ones(len(options)), True))
        return pathways

    def _senses(self) -> list[Pathway]:
        wiring, own = self._wiring, self._own
        animacy = (own.animacy > 0.5).tolist()
        flags = [
            flag
            for entity, senses in enumerate(wiring.meanings[: len(own.entities)])
            for flag in [sense.is_animate for sense in senses] or [animacy[entity]]
        ]
        owners, senses = wiring.senses_of(own.option_entity[self._real])
        animate = np.array(flags, bool)[senses - wiring.senses[:1]]
        return [
            Pathway(senses[kept], self._real[owners[kept]], np.ones(kept.sum()), True) for kept in (animate, ~animate)
        ]

    def _cases(self) -> Pathway:
        """The pronoun's case excites the entities that the graph finds likelier in it than their rivals."""
        wiring, own = self._wiring, self._own
        cases = [case for case in wiring.cases if wiring.slots.mention_at[case.filler].kind == PRONOUN]
        pronouns = wiring.arrival.searchsorted([case.filler for case in cases])
        units, predicates, fillers = wiring.add_case_units(cases, self._last[pronouns], 0.0)
        early = fillers < predicates
        self._network.link(self._present[pronouns[early]], units[early], 1.0, gates=wiring.lexical[predicates[early]])
        self._agents = np.unique(pronouns[np.array([wiring.is_agent(case) for case in cases], bool)])
        rows, options = ranges(own.first_option[pronouns] + 1, own.first_option[pronouns + 1])
        lines = wiring.slots.lines
        known = [wiring.graph[line[-1]] if line else None for line in lines]
        heights = np.array([len(line) - 1 for line in lines], np.intp)[own.option_entity[options]]
        informative = (heights >= 0) & np.array([case.lemma != "be" for case in cases], bool)[rows]
        rows, options, heights = rows[informative], options[informative], heights[informative]
        roles = [case.role for case in cases]
        pairs = zip(rows.tolist(), own.option_entity[options].tolist(), strict=True)
        fits = np.array([affordance.fit(roles[row]) for row, entity in pairs if (affordance := known[entity])])
        means = np.bincount(rows, fits) / np.maximum(np.bincount(rows), 1)
        return Pathway(units[rows], options, (fits - means[rows]) * WEAKENING**heights, False)

    def _slots(self, schemas: SchemaLevel) -> Pathway:
        """What is said of a pronoun excites the entities whose schemas expect it."""
        wiring, slots = self._wiring, self._wiring.slots
        said_of: dict[int, list[int]] = {}
        for pronoun, tokens in enumerate(slots.company):
            for token in tokens:
                said_of.setdefault(token, []).append(pronoun)
        links = [
            (row, pronoun, slots.instances[filling.instance].entity, filling.stated)
            for row, filling in enumerate(slots.fillings)
            for pronoun in said_of.get(filling.token, ())
        ]
        rows, pronouns, entities, stated = np.array(links, np.intp).reshape(-1, 4).T
        found, options = self._own.options(pronouns, entities)
        sources, written = schemas.fillings[rows[found]], stated[found] > 0
        strengths = np.array([filling.strength for filling in slots.fillings])[rows[found]]
        odds = wiring.dynamics.stated_odds * strengths[written]
        self._network.link(sources[written], self.units[options[written]], odds)
        return Pathway(sources[~written], options[~written], np.ones((~written).sum()), False)

    def _move_focus(self) -> None:
        """A pronoun first boosts every active focus that agrees with it; then its winning option takes over."""
        wiring, own, network, constants = self._wiring, self._own, self._network, self._wiring.dynamics
        boosted = np.flatnonzero(self._agreeing & (own.use[own.pronouns[own.option_pronoun]] == PLAIN))
        focus = wiring.discourse[own.option_entity[boosted]]
        network.link(focus, focus, constants.pronoun_boost, gates=self._word[own.option_pronoun[boosted]])
        network.link(self._attention[own.option_pronoun[boosted]], focus, -constants.loser_inhibition)
        options, pronouns = self._real, own.option_pronoun[self._real]
        entities, attention = own.option_entity[options], self._attention[pronouns]
        network.link(self.units[options], wiring.discourse[entities], constants.option_to_focus, gates=attention)
        acts = np.isin(pronouns, self._agents) & (wiring.actor[entities] >= 0)
        sources, acting = self.units[options[acts]], self._set_by(LEXICAL, wiring.due, constants.acting_decay)
        network.link(sources, wiring.actor[entities[acts]], constants.agent_to_actor, gates=acting[pronouns[acts]])
        network.link(sources, wiring.shift, 1.0, gates=acting[pronouns[acts]])
