"""Which noun phrases name the same thing, and which pronouns could stand for it."""

from __future__ import annotations

from dataclasses import dataclass, field

from afford.anaphora import lexicon
from afford.anaphora.lexicon import Sense, Shares
from afford.anaphora.mentions import GROUP, NAME, NOUN, PRONOUN, SELF, Mention
from afford.anaphora.passage import SUBJECTS, Passage
from afford.anaphora.pronouns import HE, SHE

# How an entity's gender is known, weakest first.
UNKNOWN, ENDING, OTHER_NAME, COMMON_NOUN, FIRST_NAME, PLACE, GIVEN_NAME, TITLE = range(8)
_TITLES = dict.fromkeys("mr sir lord king prince duke count baron father brother uncle emperor".split(), HE) | (
    dict.fromkeys("mrs ms miss lady dame queen princess duchess countess baroness mother sister aunt".split(), SHE)
    | dict.fromkeys("madame madam mme mlle empress".split(), SHE)
)
_OF_TITLE = {HE: (0.96, 0.0, 0.02, 0.02), SHE: (0.0, 0.96, 0.02, 0.02)}
_OF_PLACE = (0.04, 0.04, 0.8, 0.12)
_STAND_INS = dict.fromkeys("someone somebody anyone anybody everyone everybody nobody people".split(), "person")
_RECALL = 200  # tokens after which "the cup" is a new cup


@dataclass(slots=True)
class Entity:
    mentions: list[Mention] = field(default_factory=list)
    senses: tuple[Sense, ...] = ()
    noun: str = ""
    shares: Shares = (0.25, 0.25, 0.25, 0.25)
    basis: int = UNKNOWN
    name: tuple[str, ...] = ()
    title: int = -1

    @property
    def animacy(self) -> float:
        if self.mentions[0].kind == SELF:
            return 1.0
        if self.senses and self.basis < FIRST_NAME:
            return sum(sense.share for sense in self.senses if sense.is_animate)
        return self.shares[HE] + self.shares[SHE]

    def learn(self, shares: Shares | None, basis: int) -> None:
        if shares and basis > self.basis:
            self.shares, self.basis = shares, basis


def find_entities(passage: Passage, mentions: list[Mention]) -> list[Entity]:
    """Also numbers each mention's entity. Third-person pronouns are left for the network."""
    finder = _Finder(passage)
    for mention in mentions:
        if mention.kind != PRONOUN:
            finder.add(mention)
    return finder.entities


class _Finder:
    def __init__(self, passage: Passage) -> None:
        self.entities: list[Entity] = []
        self._passage = passage
        self._at: dict[int, Mention] = {}
        self._by_noun: dict[tuple[int, str, bool], Mention] = {}
        self._by_name: dict[str, list[int]] = {}

    def add(self, mention: Mention) -> None:
        name, title = self._name_of(mention) if mention.kind == NAME else ((), -1)
        number = self._named(name, title) if name else None
        if number is None and mention.kind in (NOUN, NAME):
            number = self._described(mention)
        if number is None and mention.kind in (NOUN, SELF):
            number = self._repeated(mention)
        if number is None:
            number = len(self.entities)
            self.entities.append(Entity())
        mention.entity, entity = number, self.entities[number]
        entity.mentions.append(mention)
        if mention.kind == GROUP:
            return
        self._at[mention.head] = mention
        if name:
            self._learn_name(mention, name, title)
            return
        self._by_noun[mention.kind, mention.word, mention.plural] = mention
        if mention.kind == NOUN and not entity.noun:
            entity.noun, entity.senses = mention.word, lexicon.senses(_STAND_INS.get(mention.word, mention.word))
            entity.learn(lexicon.pronoun_shares(mention.word), COMMON_NOUN)

    def _name_of(self, mention: Mention) -> tuple[tuple[str, ...], int]:
        """Its words less any title, and the title's gender."""
        words, start = self._passage.words, mention.start
        title = -1
        while start < mention.end - 1 and (words[start].rstrip(".") in _TITLES or self._is_office(start)):
            title = _TITLES.get(words[start].rstrip("."), title)
            start += 1
        return tuple(word.title() for word in words[start : mention.end]), title

    def _is_office(self, token: int) -> bool:
        return self._passage.deps[token] == "nmod:desc" and not lexicon.is_given_name(self._passage.tokens[token])

    def _named(self, name: tuple[str, ...], title: int) -> int | None:
        """The most mentioned entity with this name, or a longer or shorter form of it."""
        matches = []
        for number in {*self._by_name.get(name[0], ())[-8:], *self._by_name.get(name[-1], ())[-8:]}:
            entity = self.entities[number]
            if title >= 0 and entity.basis >= FIRST_NAME and entity.shares[title] < 0.2:
                continue
            known = entity.name
            if len(name) == 1 or len(known) == 1 or (known[0], known[-1]) == (name[0], name[-1]):
                matches.append((known == name, len(entity.mentions), -number))
        return -max(matches)[2] if matches else None

    def _described(self, mention: Mention) -> int | None:
        """The entity that an appositive or a predicate noun says more about."""
        passage, head = self._passage, mention.head
        if passage.deps[head] == "appos":
            other = self._at.get(passage.heads[head])
        elif passage.dependents(head, "cop") and not passage.dependents(head, "case"):
            other = self._at.get(next(iter(passage.dependents(head, *SUBJECTS)), -1))
        else:
            return None
        if not other or other.kind == SELF or other.plural != mention.plural:
            return None
        return None if mention.kind == NAME and self.entities[other.entity].name else other.entity

    def _repeated(self, mention: Mention) -> int | None:
        earlier = self._by_noun.get((mention.kind, mention.word, mention.plural))
        if not earlier or mention.kind == SELF:
            return earlier.entity if earlier else None
        is_new = mention.indefinite or mention.head - earlier.head > _RECALL
        is_other = mention.determiner not in ("the", "this", "that", "these", "those", earlier.determiner)
        return None if is_new or is_other else earlier.entity

    def _learn_name(self, mention: Mention, name: tuple[str, ...], title: int) -> None:
        entity = self.entities[mention.entity]
        if len(name) > len(entity.name):
            entity.name = name
            for word in {name[0], name[-1]}:
                self._by_name.setdefault(word, []).append(mention.entity)
        entity.learn(_OF_TITLE.get(title), TITLE)
        if len(name) <= 2 and self._passage.words[mention.start - 1] == "in" and entity.basis < GIVEN_NAME:
            entity.learn(_OF_PLACE, PLACE)
        if lexicon.is_given_name(name[0]) and mention.head < mention.end - len(name) + 1:
            entity.learn(lexicon.pronoun_shares(name[0]), GIVEN_NAME if len(name) > 1 else FIRST_NAME)
        elif mention.head == mention.end - 1 > mention.start and not entity.noun and title < 0:
            senses = lexicon.senses(mention.word)
            if senses and not senses[0].is_animate and not lexicon.is_given_name(name[0]):  # the Art Museum
                entity.noun, entity.senses = mention.word, senses
                entity.learn(lexicon.pronoun_shares(mention.word), COMMON_NOUN)
        for token in self._passage.dependents(mention.head, "nmod:desc", "compound"):
            if self._passage.tags[token] == "NN":  # the actress Sam Lee
                entity.learn(lexicon.pronoun_shares(self._passage.words[token]), COMMON_NOUN)
        head = self._passage.words[mention.head].title()
        entity.learn(lexicon.pronoun_shares(head), OTHER_NAME)
        entity.learn(lexicon.pronoun_shares("-" + name[0][-lexicon.SUFFIX :].lower()), ENDING)
