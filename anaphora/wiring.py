"""The lexical, sense, case and focus levels of one passage's network."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from afford.anaphora.affordances import Affordance
from afford.anaphora.candidates import Candidates
from afford.anaphora.dynamics import Dynamics
from afford.anaphora.levels import CASE, FOCUS, LEXICAL, SENSE, Levels
from afford.anaphora.mentions import PRONOUN, SELF
from afford.anaphora.network import indexes, ranges
from afford.anaphora.passage import Case
from afford.anaphora.schemas import Schema
from afford.anaphora.slots import HORIZON, Slots
from afford.anaphora.units import Indexes

_LONGEST_WAIT = 40  # tokens after which a pronoun is answered, if its sentence has not ended


class Wiring:
    """A concept is an entity, or a verb or other word that needs a sense unit. Entities are numbered first."""

    def __init__(
        self, candidates: Candidates, graph: dict[str, Affordance], schemas: Sequence[Schema], dynamics: Dynamics
    ) -> None:
        self.candidates, self.graph, self.dynamics = candidates, graph, dynamics
        self.network, self.slots = Levels(), Slots(candidates, graph, schemas)
        passage, at = candidates.passage, self.slots.mention_at
        self.cases = [case for case in passage.cases if case.filler in at]
        self.arrival = candidates.head[candidates.pronouns]
        self.decision = np.minimum(passage.ends[passage.sentence[self.arrival]] - 1, self.arrival + _LONGEST_WAIT)
        # The token by which each pronoun's place in its clause is known.
        self.due = np.clip(candidates.governor[candidates.pronouns], self.arrival, self.decision)
        self.dwell = np.zeros(len(passage), np.intp)
        self._add_concepts()
        self._add_words()
        self._add_focus()
        self._add_cases()

    def senses_of(self, concepts: Indexes) -> tuple[Indexes, Indexes]:
        """Each concept's sense units, after the concept's place in the argument."""
        owners, senses = ranges(self._first_sense[concepts], self._first_sense[concepts + 1])
        return owners, self.senses[senses]

    def is_agent(self, case: Case) -> bool:
        return case.label == "ARG0" or self.candidates.passage.deps[case.filler] == "nsubj"

    def _add_concepts(self) -> None:
        """A word's senses start in order of their frequency, and inhibit each other."""
        own, constants = self.candidates, self.dynamics
        others = {case.predicate for case in self.cases} | {filling.token for filling in self.slots.fillings}
        self.others = sorted(others - self.slots.mention_at.keys())
        nouns = own.kind != PRONOUN
        self._heard = np.concatenate([own.head[nouns], indexes(self.others)])
        self._meant = np.concatenate([own.entity[nouns], len(own.entities) + np.arange(len(self.others))])
        self.concept_at = np.full(len(own.passage), -1)
        self.concept_at[self._heard[::-1]] = self._meant[::-1]  # a conjunct comes before its group
        self.first = indexes([entity.mentions[0].head for entity in own.entities] + self.others)
        self.last = indexes([entity.mentions[-1].head for entity in own.entities] + self.others) + HORIZON
        self.last[len(own.entities) :] -= HORIZON // 2
        real = own.option_entity >= 0
        np.maximum.at(self.last, own.option_entity[real], self.decision[own.option_pronoun[real]])
        self.meanings = [entity.senses if not entity.name else () for entity in own.entities] + [()] * len(self.others)
        counts = indexes([len(senses) or 1 for senses in self.meanings])
        self._first_sense = np.concatenate([[0], counts.cumsum()])
        self.sense_concept = concept = np.arange(len(counts)).repeat(counts)
        self._shares = np.array([share for own in self.meanings for share in [s.share for s in own] or [1.0]])
        self.senses = self.network.place(
            SENSE,
            self.first[concept] - HORIZON // 4,
            self.last[concept],
            decay=constants.sense_decay,
            threshold=constants.sense_threshold,
        )
        self.network.inhibit_rivals(self.senses, constants.sense_rivalry, concept)

    def _add_words(self) -> None:
        """A lexical unit for each word that has anything to excite. It fires for one iteration."""
        own = self.candidates
        tokens = np.unique(np.concatenate([self._heard, self.arrival, self.due]))
        self.lexical = np.full(len(own.passage), -1)
        self.lexical[tokens] = self.network.place(LEXICAL, tokens, tokens, decay=1.0)
        self.dwell[tokens] = self.dynamics.word_time
        self.dwell[own.passage.ends[own.passage.ends > 0] - 1] = self.dynamics.clause_time
        owners, senses = self.senses_of(self._meant)
        self.network.link(
            self.lexical[self._heard[owners]], senses, 0.9 * np.sqrt(self._shares[senses - self.senses[:1]])
        )

    def _add_focus(self) -> None:
        """Every entity but the speaker can be the discourse focus, and every animate one the actor focus."""
        own, network, constants = self.candidates, self.network, self.dynamics
        speaker = np.array([entity.mentions[0].kind == SELF for entity in own.entities], bool)
        self.discourse, self.actor = np.full((2, len(own.entities) + 1), -1)
        self.topics, self.actors = np.flatnonzero(~speaker), np.flatnonzero(own.animacy[:-1] > 0.5)
        for units, entities in ((self.discourse, self.topics), (self.actor, self.actors)):
            first, last = self.first[entities], self.last[entities]
            units[entities] = network.place(
                FOCUS, first, last, decay=constants.focus_decay, threshold=constants.focus_threshold
            )
            network.winner_take_all(units[entities], constants.focus_feedback)
            owners, senses = self.senses_of(entities)
            network.link(
                units[entities[owners]],
                senses,
                constants.focus_to_sense * np.sqrt(self._shares[senses - self.senses[:1]]),
            )
        owners, senses = self.senses_of(self.topics)
        network.link(senses, self.discourse[self.topics[owners]], constants.sense_to_focus)
        # Any new agent inhibits every actor focus, and excites its own by more.
        self.shift = network.place(FOCUS, indexes([0]), len(own.passage), decay=1.0)
        network.link(self.shift, self.actor[self.actors], -constants.actor_shift)

    def add_case_units(self, cases: Sequence[Case], last: ArrayLike, decay: float) -> tuple[Indexes, Indexes, Indexes]:
        """Units, predicates and fillers. A case whose filler comes last fires here; the caller links the others."""
        predicates, fillers = indexes([case[:2] for case in cases]).reshape(-1, 2).T
        units = self.network.place(CASE, np.maximum(predicates, fillers), last, decay=decay)
        late = np.flatnonzero((fillers > predicates) & (self.concept_at[predicates] >= 0))
        owners, senses = self.senses_of(self.concept_at[predicates[late]])
        self.network.link(senses, units[late[owners]], 2.0, gates=self.lexical[fillers[late[owners]]])
        return units, predicates, fillers

    def _add_cases(self) -> None:
        """A case such as kick|ARG0 fires only on both its verb and its filler, and then excites the filler's focus."""
        network, constants = self.network, self.dynamics
        cases = [case for case in self.cases if self.slots.mention_at[case.filler].kind != PRONOUN]
        ends = indexes([max(case[:2]) + 10 for case in cases])
        units, predicates, fillers = self.add_case_units(cases, ends, constants.case_decay)
        entities = self.concept_at[fillers]
        early = np.flatnonzero(fillers < predicates)
        owners, senses = self.senses_of(entities[early])
        network.link(senses, units[early[owners]], 2.0, gates=self.lexical[predicates[early[owners]]])
        agent, animate = np.array([self.is_agent(case) for case in cases], bool), self.actor[entities] >= 0
        theme = np.array([case.label == "ARG1" for case in cases], bool)
        weights = np.where(
            agent, constants.subject_to_focus, np.where(theme, constants.theme_to_focus, constants.other_to_focus)
        )
        weights *= np.where(animate, constants.animate_discount, 1.0) / np.bincount(fillers, minlength=1)[fillers]
        topical = self.discourse[entities] >= 0
        network.link(units[topical], self.discourse[entities[topical]], weights[topical])
        network.link(units[agent & animate], self.actor[entities[agent & animate]], constants.agent_to_actor)
        network.link(units[agent & animate], self.shift, 1.0)
        self._select_senses(cases, units.tolist(), entities.tolist())

    def _select_senses(self, cases: list[Case], units: list[int], entities: list[int]) -> None:
        """A case favours the sense whose kind the graph finds in that role: a crane that flies is a bird."""
        links = []
        for case, unit, entity in zip(cases, units, entities, strict=True):
            if len(senses := self.meanings[entity]) > 1:
                role = case.role
                for number, sense in enumerate(senses):
                    if sense.kinds and (kind := self.graph.get(sense.kinds[0])) and (fit := kind.fit(role)):
                        links.append((unit, entity, number, fit))
        if links:
            sources, concepts, numbers, fits = map(np.array, zip(*links, strict=True))
            targets = self.senses[self._first_sense[concepts] + numbers]
            self.network.link(sources, targets, self.dynamics.case_to_sense * fits)
