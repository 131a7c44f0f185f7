"""What each pronoun could stand for, under agreement and the binding constraints."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from afford.anaphora.entities import COMMON_NOUN, FIRST_NAME, Entity, find_entities
from afford.anaphora.mentions import NAME, PRONOUN, SELF, Mention, find_mentions
from afford.anaphora.network import ranges
from afford.anaphora.passage import SUBJECTS, Passage
from afford.anaphora.pronouns import HE, IT, PLAIN, POSSESSIVE, REFLEXIVE, SHE, THEY
from afford.anaphora.units import Indexes
from afford.store.records import Sentence

NOTHING = -1  # the entity of a pronoun that has no antecedent
_RECENT, _RECENT_SUBJECTS, _FOLLOWING, _RECENT_PRONOUNS = 14, 5, 3, 4
_FARTHEST_PERSON, _FARTHEST_THING = 600, 150  # tokens
_ARGUMENTS = (*SUBJECTS, "obj", "iobj", "obl:agent")
Flags = NDArray[np.bool_]


class Candidates:
    """Arrays over mentions; over pairs of a pronoun and a mention; and over options, a pronoun and an entity."""

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Candidates:
        passage = Passage(sentences)
        mentions = find_mentions(passage)
        return cls(passage, mentions, find_entities(passage, mentions))

    def __init__(self, passage: Passage, mentions: list[Mention], entities: list[Entity]) -> None:
        self.passage, self.mentions, self.entities = passage, mentions, entities
        rows = [
            (m.head, m.kind, m.entity, m.plural, m.indefinite, *(m.form or (-1, -1)), m.start, m.end) for m in mentions
        ]
        columns = np.array(rows, np.intp).reshape(-1, 9).T
        self.head, self.kind, self.entity, self.plural, self.indefinite, self.family, self.use = columns[:7]
        self.start, self.end = columns[7:]
        self.sort = np.maximum(self.family - 1, 0)  # he and she share their weights
        # An appositive stands where the phrase that it describes does.
        places = [passage.heads[m.head] if passage.deps[m.head] == "appos" else m.head for m in mentions]
        self.place = np.array(places, np.intp)
        self.is_subject = np.array([passage.deps[place] in SUBJECTS for place in places], bool)
        self.is_argument = np.array([passage.deps[place] in _ARGUMENTS for place in places], bool)
        self.governor = passage.ancestors[self.place, 1]
        # The last row serves pronouns, whose entity is not known.
        traits = [(*entity.shares, entity.animacy, entity.basis) for entity in entities] + [(0.0,) * 6]
        table = np.array(traits)
        self.shares, self.animacy, self.basis = table[:, :4], table[:, 4], table[:, 5].astype(np.intp)
        self.uses = np.bincount(self.entity + 1)[self.entity + 1] * (self.kind < SELF)
        self.is_topic = self.uses >= max(3, self.uses.max(initial=0) // 2)
        self.pronouns = np.flatnonzero(self.kind == PRONOUN)
        self.agrees = self._agreement()
        self.pair_pronoun, self.pair_mention = self._bound(*self._nearby())
        self._number_options()
        self.later, self.earlier = self._chains()

    def _agreement(self) -> Flags:
        """For each family of pronouns, the mentions that plainly agree with it."""
        shares, animate = self.shares[self.entity].T, self.animacy[self.entity] > 0.5
        noun = self.kind < SELF
        one = noun & (self.plural == 0)
        he, she = (one & animate & (shares[own] > 0.15 * shares[HE + SHE - own]) for own in (HE, SHE))
        return np.array([he, she, one & ~animate, noun & ~one])

    def _allowed(self, family: int) -> Flags:
        """Looser than agreement: names mislead, an animal is "it", and "they" can be a firm, a kind or one person."""
        shares, basis, animacy = self.shares[self.entity].T, self.basis[self.entity], self.animacy[self.entity]
        one = self.plural == 0
        if family == THEY:
            allowed = ~one | self.is_argument | ((shares[THEY] > 0.05) & (animacy < 0.5))
        elif family == IT:
            allowed = one & ~((basis >= COMMON_NOUN) & (animacy > 0.6) & (shares[IT] < 0.07))
        else:
            # A man's name on its own may be a woman's surname.
            sure = (basis >= COMMON_NOUN) & ((basis != FIRST_NAME) | (family == HE))
            clashes = sure & (shares[family] < 0.01) & (shares[HE + SHE - family] > 0.6)
            allowed = ((self.kind == NAME) | (one & (animacy > 0.1))) & ~clashes
        nouns: Flags = allowed & (self.kind < SELF)
        return nouns

    def _nearby(self) -> tuple[Indexes, Indexes]:
        """The latest mentions, the latest subjects however far back, and the next few in the pronoun's sentence."""
        keys = [np.zeros(0, np.intp)]
        for family in np.unique(self.family[self.pronouns]).tolist():
            own = np.flatnonzero(self.family[self.pronouns] == family)
            allowed, agrees = self._allowed(family), self.agrees[family]
            for chosen, back, ahead in (
                (allowed, _RECENT, 0),
                (allowed & agrees, _RECENT // 2, 0),
                (allowed & agrees & self.is_subject, _RECENT_SUBJECTS, 0),
                (allowed & (self.is_subject | (self.kind == NAME)), 0, _FOLLOWING),
                (allowed & agrees & self.is_topic, 2, 0),
            ):
                listed = np.flatnonzero(chosen)
                here = listed.searchsorted(self.pronouns[own])
                owners, places = ranges(np.maximum(here - back, 0), np.minimum(here + ahead, len(listed)))
                keys.append(own[owners] * len(self.mentions) + listed[places])
        pronoun, mention = np.divmod(np.unique(np.concatenate(keys)), max(1, len(self.mentions)))
        near = self._is_within_reach(self.pronouns[pronoun], mention)
        return pronoun[near], mention[near]

    def _is_within_reach(self, anaphor: Indexes, mention: Indexes) -> Flags:
        here, there, sentence = self.head[anaphor], self.head[mention], self.passage.sentence
        reach = np.where(self.family[anaphor] <= SHE, _FARTHEST_PERSON, _FARTHEST_THING)
        near: Flags = (here - there <= reach) & (sentence[there] <= sentence[here]) & (here != there)
        return near

    def commands(self, upper: Indexes, lower: Indexes) -> Flags:
        """Whether each `upper` mention's governor is above the `lower` mention, or is it."""
        found: Flags = (self.passage.ancestors[self.head[lower]] == self.governor[upper, None]).any(1)
        return found

    def share_a_verb(self, first: Indexes, second: Indexes) -> Flags:
        verb = self.governor[first]
        beside = self.is_argument[second] & (verb == self.governor[second])
        together: Flags = self.is_argument[first] & (beside | (self.passage.clauses[1][verb] == self.place[second]))
        return together

    def _bound(self, pronoun: Indexes, mention: Indexes) -> tuple[Indexes, Indexes]:
        """In "Ann saw her" and "she said Ann left" the pronoun is not Ann; in "Ann saw herself" it is."""
        anaphor = self.pronouns[pronoun]
        use, local = self.use[anaphor], self.share_a_verb(anaphor, mention)
        ahead = self.head[mention] > self.head[anaphor]
        commanded = ahead & (use != POSSESSIVE) & self.commands(anaphor, mention)
        possessed = (use == POSSESSIVE) & (self.governor[anaphor] == self.place[mention])
        options = pronoun * len(self.entities) + self.entity[mention]
        barred = np.isin(options, options[(local & (use == PLAIN)) | possessed]) | commanded
        binds = local & (use == REFLEXIVE) & ~ahead
        keep = ~barred & (binds | ~np.isin(pronoun, pronoun[binds]))
        return pronoun[keep], mention[keep]

    def _number_options(self) -> None:
        """Sorted by pronoun. Each pronoun's first option is NOTHING."""
        self._width = len(self.entities) + 1
        pairs = self.pair_pronoun * self._width + self.entity[self.pair_mention] + 1
        self._keys = np.union1d(pairs, np.arange(len(self.pronouns)) * self._width)
        self.pair_option = self._keys.searchsorted(pairs)
        self.option_pronoun, self.option_entity = self._keys // self._width, self._keys % self._width - 1
        self.first_option = self.option_pronoun.searchsorted(np.arange(len(self.pronouns) + 1))

    def agreeing_options(self) -> Flags:
        agreeing = self.agrees[self.family[self.pronouns[self.pair_pronoun]], self.pair_mention]
        found: Flags = np.bincount(self.pair_option, agreeing, len(self.option_entity)) > 0
        return found

    def clashing_pairs(self) -> Flags:
        """Possible, but only for want of anything better: "they" for one known person, "she" for John."""
        mention, family = self.pair_mention, self.family[self.pronouns[self.pair_pronoun]]
        entity = self.entity[mention]
        person = (self.animacy[entity] > 0.6) & (self.plural[mention] == 0) & (self.indefinite[mention] == 0)
        wrong = np.where(family == THEY, self.shares[entity, THEY] < 0.2, self.shares[entity, family] < 0.01)
        clashing: Flags = person & wrong & (self.basis[entity] >= COMMON_NOUN)
        return clashing

    def options(self, pronouns: Indexes, entities: Indexes) -> tuple[Flags, Indexes]:
        """Which of these pairs are options, and the numbers of those."""
        keys = pronouns * self._width + entities + 1
        places = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        found = self._keys[places] == keys
        return found, places[found]

    def _chains(self) -> tuple[Indexes, Indexes]:
        """Pairs of pronouns that could stand for one entity, or that cannot."""
        family = self.family[self.pronouns]
        later, earlier = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
        for own, other, back in (
            *((same, same, _RECENT_PRONOUNS) for same in (HE, SHE, IT, THEY)),
            *((HE, SHE, 2), (SHE, HE, 2)),
        ):
            asking, listed = np.flatnonzero(family == own), np.flatnonzero(family == other)
            if len(asking) and len(listed):
                here = listed.searchsorted(asking)
                owners, places = ranges(np.maximum(here - back, 0), here)
                later.append(asking[owners])
                earlier.append(listed[places])
        pairs = np.concatenate(later), np.concatenate(earlier)
        near = self._is_within_reach(self.pronouns[pairs[0]], self.pronouns[pairs[1]])
        return pairs[0][near], pairs[1][near]

    def chained_options(self) -> tuple[Indexes, Indexes, Indexes]:
        """For each entity open to both pronouns of a chain: the chain, and the earlier and later options.

        Never for NOTHING: that one "it" refers to nothing says nothing of the next.
        """
        chain, earlier = ranges(self.first_option[self.earlier] + 1, self.first_option[self.earlier + 1])
        found, later = self.options(self.later[chain], self.option_entity[earlier])
        return chain[found], earlier[found], later
