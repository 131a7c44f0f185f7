"""The schemas that a passage's entities bring with them, and the words of the passage that could fill their slots."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from afford.anaphora.affordances import Affordance, Graph
from afford.anaphora.candidates import Candidates
from afford.anaphora.entities import Entity
from afford.anaphora.mentions import GROUP, NOUN, SELF
from afford.anaphora.pronouns import IT
from afford.anaphora.schemas import Phrase, Schema
from afford.ingest.lemmas import noun_lemma

WEAKENING = 0.6  # of links, for each step up the hierarchy
HORIZON = 80  # tokens for which a mention keeps its entity in the network
_HIGHEST = 2  # hypernyms that stand in for a word the graph lacks
_HIGHEST_KIND = 4
_WEAKEST_DERIVED = 0.3
_THEMES = 2  # the latest subjects and objects, whose schemas a new noun may join


class Instance(NamedTuple):
    """A schema of one entity."""

    entity: int
    name: str
    below: int  # the more specific instance that activates it; -1 if the entity's senses do


class Filling(NamedTuple):
    instance: int
    slot: str
    token: int
    strength: float
    stated: bool  # by a written schema or by WordNet, as against derived from the graph
    many: bool = True


def consult(ask: Graph, entities: Sequence[Entity]) -> dict[str, Affordance]:
    """The entities' nouns, then the kinds that tell a noun's senses apart or stand in for an unknown one."""
    words = {entity.noun for entity in entities if entity.noun}
    graph = ask(words)
    kinds: set[str] = set()
    for entity in entities:
        if len(entity.senses) > 1:
            kinds.update(*(sense.kinds[:1] for sense in entity.senses))
        if entity.senses and entity.noun not in graph:
            kinds.update(entity.senses[0].kinds[:_HIGHEST])
    return graph | ask(kinds)


def known_as(entity: Entity, graph: dict[str, Affordance]) -> list[str]:
    """The entity's noun and the kinds above it, up to the first that the graph holds; empty if there is none."""
    if entity.noun in graph:
        return [entity.noun]
    line = [entity.noun, *(entity.senses[0].kinds[:_HIGHEST] if entity.senses else ())]
    return next((line[: height + 1] for height, word in enumerate(line) if word in graph), [])


class Slots:
    def __init__(self, candidates: Candidates, graph: dict[str, Affordance], schemas: Sequence[Schema]) -> None:
        self._own, self._graph = candidates, graph
        self.mention_at = {mention.head: mention for mention in candidates.mentions if mention.kind != GROUP}
        self.lines = [known_as(entity, graph) for entity in candidates.entities]
        self.company = self._company()
        self.instances: list[Instance] = []
        self._numbers: dict[tuple[int, str], int] = {}
        pronouns = set(candidates.head[candidates.pronouns].tolist())
        fillings = dict.fromkeys([*self._written(schemas), *self._derived()])
        self.fillings = [filling for filling in fillings if filling.token not in pronouns]

    def _company(self) -> list[list[int]]:
        """For each pronoun, the words that its clause says of it or puts beside it."""
        own, passage = self._own, self._own.passage
        fillers, verbs = defaultdict(list), defaultdict(list)
        for case in passage.cases:
            fillers[case.predicate].append(case.filler)
            verbs[case.filler].append(case.predicate)
        company, speaker = [], set(own.head[own.kind == SELF].tolist())
        for head in own.head[own.pronouns].tolist():
            near = {passage.heads[head], *(filler for verb in verbs.get(head, ()) for filler in fillers[verb])}
            for token in list(near):
                near.update(other for other in passage.dependents(token, "conj") if passage.tags[other][0] != "V")
            company.append(sorted(near - speaker - {head}))
        return company

    def _instance(self, entity: int, line: Sequence[str]) -> int:
        """The last of a line of ever more general schemas."""
        number = -1
        for name in line:
            if (entity, name) not in self._numbers:
                self._numbers[entity, name] = len(self.instances)
                self.instances.append(Instance(entity, name, number))
            number = self._numbers[entity, name]
        return number

    def _written(self, schemas: Sequence[Schema]) -> Iterator[Filling]:
        if not schemas:
            return
        find = _Phrases(self._own).find
        for schema in schemas:
            evoked = (self.mention_at.get(token) for phrase in schema.words for token in find(phrase))
            for entity in sorted({mention.entity for mention in evoked if mention and mention.entity >= 0}):
                mentions = self._own.entities[entity].mentions
                first, last = mentions[0].head - HORIZON // 4, mentions[-1].head + 2 * HORIZON
                line: list[str] = []
                level: Schema | None = schema
                while level:
                    line.append(level.name)
                    instance, strength = self._instance(entity, line), WEAKENING ** (len(line) - 1)
                    for slot in level.slots:
                        for tokens in map(find, slot.fillers):
                            for token in tokens[bisect_left(tokens, first) : bisect_left(tokens, last)]:
                                yield Filling(instance, slot.name, token, strength, True, slot.many)
                    level = level.parent

    def _derived(self) -> Iterator[Filling]:
        """A noun's schema is the scenes it takes part in, and its slots are those scenes' other roles."""
        own = self._own
        wanted: dict[tuple[int, int], bool] = {}  # an entity and a token, and whether it is said of a pronoun
        themes: list[int] = []
        for mention, is_argument in zip(own.mentions, own.is_argument.tolist(), strict=True):
            if mention.kind == NOUN and self.lines[mention.entity]:
                for theme in themes[-_THEMES:]:
                    wanted[theme, mention.head] = False
                if is_argument:
                    themes.append(mention.entity)
        options, bounds = own.option_entity.tolist(), own.first_option.tolist()
        for pronoun, family in enumerate(own.family[own.pronouns].tolist()):
            for token in self.company[pronoun] if family >= IT else ():
                if token in self.mention_at and self.mention_at[token].kind == NOUN:
                    wanted.update(
                        ((entity, token), True) for entity in options[bounds[pronoun] + 1 : bounds[pronoun + 1]]
                    )
        for (entity, token), of_pronoun in wanted.items():
            filler = self.mention_at[token]
            if filler.entity == entity:
                continue
            if of_pronoun and self._is_kind(entity, token):
                yield Filling(self._instance(entity, [own.entities[entity].noun]), "kind", token, 1.0, True)
            elif (line := self.lines[entity]) and (other := self.lines[filler.entity]):
                strength, role = self._graph[line[-1]].slot_for(self._graph[other[-1]])
                if strength >= _WEAKEST_DERIVED:
                    weakened = strength * WEAKENING ** (len(line) - 1)
                    yield Filling(self._instance(entity, line), role, token, weakened, False)

    def _is_kind(self, entity: int, token: int) -> bool:
        """Whether the token is a predicate that the entity falls under: wolfhounds are dogs."""
        passage, word = self._own.passage, self.mention_at[token].word
        if not any(word in sense.kinds[:_HIGHEST_KIND] for sense in self._own.entities[entity].senses):
            return False
        predicate = passage.heads[token] if passage.deps[token] == "conj" else token
        return bool(passage.dependents(predicate, "cop")) and not passage.dependents(token, "case")


class _Phrases:
    """Finds a phrase, with its last word in the singular or the plural. "Me" finds every mention of the speaker."""

    def __init__(self, candidates: Candidates) -> None:
        self._passage = passage = candidates.passage
        self._places: dict[str, list[int]] = defaultdict(list)
        self._heads = {}
        speaker = {mention.head for mention in candidates.mentions if mention.kind == SELF}
        for token, word in enumerate(passage.words):
            for form in {word, "me" if token in speaker else noun_lemma(word, passage.tags[token])}:
                self._places[form].append(token)
        for mention in candidates.mentions:
            if mention.kind not in (NOUN, GROUP):
                self._heads.update(dict.fromkeys(range(mention.start, mention.end), mention.head))
        self._found: dict[Phrase, list[int]] = {}

    def find(self, phrase: Phrase) -> list[int]:
        """The head of each occurrence, in order."""
        if phrase not in self._found:
            heads, words, found = self._passage.heads, self._passage.words, set()
            for last in self._places.get(phrase[-1], ()):
                span = range(last + 1 - len(phrase), last + 1)
                if span.start >= 0 and tuple(words[span.start : last]) == phrase[:-1]:
                    head = next((token for token in reversed(span) if heads[token] not in span), last)
                    found.add(self._heads.get(head, head))
            self._found[phrase] = sorted(found)
        return self._found[phrase]
