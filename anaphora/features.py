"""What the evidence units see of a pronoun and a candidate."""

from __future__ import annotations

import numpy as np

from afford.anaphora.candidates import Candidates, Flags
from afford.anaphora.coding import Feature, Vocabulary, capped, one_of, stacked, stepped
from afford.anaphora.entities import TITLE
from afford.anaphora.mentions import NAME, SELF
from afford.anaphora.passage import DEEPEST
from afford.anaphora.pronouns import HE, PLAIN, SHE
from afford.anaphora.units import Indexes

_DEPS = Vocabulary(
    "nsubj/nsubj:outer/csubj nsubj:pass obj iobj obl/obl:tmod/obl:npmod/obl:unmarked obl:agent nmod nmod:poss conj "
    "appos compound/flat/nmod:desc root expl ccomp xcomp advcl acl acl:relcl/advcl:relcl parataxis vocative "
    "case mark cop"
)
_WORDS = Vocabulary(
    "the a/an this/that/these/those his/her/its/their my/our/your no/any of in/at/on/from/into/near to by with for as "
    "and/or but , . (/[ )/] \"/“/”/``/'' 's/’s/' who/whom/whose which when/while/after/before/until "
    "because/since/if/so/although/despite is/was/are/were/be/been has/had/have said/says/told/asked/stated "
    ":/;/--/— own"
)
_TAGS = Vocabulary("VBD VBZ/VBP VBN VBG VB JJ/JJR/JJS NN/NNS NNP/NNPS IN/TO MD RB PRP/PRP$ DT CD")
_LABELS = Vocabulary("ARG0 ARG1 ARG2 ARG3/ARG4 ARGM-LOC/ARGM-DIR ARGM-TMP")
_CATEGORIES = Vocabulary(
    "person animal group artifact/food/substance/plant/body location/object time/quantity communication "
    "act/event/process/phenomenon cognition/attribute/state/feeling/relation"
)
_CLAUSES = ("ccomp", "csubj", "xcomp", "advcl", "acl:relcl", "advcl:relcl", "acl")
_QUOTES = {"“": 1, "``": 1, "”": 0, "''": 0}
_TOKENS = np.array([-12, -5, 0, 2, 3, 5, 8, 12, 17, 24, 34, 48, 70, 110, 200])
_COUNTS = np.array([1, 2, 3, 4, 6, 9, 15])
_SHARES = np.array([0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85])
_LATELY = 120  # tokens


def _steps(line: Indexes, tokens: Indexes) -> Indexes:
    """How far along its row of `line` each token is, from 1; 0 if it is not there."""
    found = line == tokens[:, None]
    return np.where(found.any(1), found.argmax(1) + 1, 0)


def _numbered(words: list[str]) -> Indexes:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.intp)


class Features:
    """`pairs` has a row for each pronoun and mention, then one for each chain of two pronouns."""

    def __init__(self, candidates: Candidates) -> None:
        self._own, passage = candidates, candidates.passage
        self._deps, self._words = _DEPS.code(passage.deps), _WORDS.code(passage.words)
        self._tags = _TAGS.code(passage.tags)
        self._labels, self._cases, self._markers = np.zeros((3, len(passage)), np.intp)
        self._labels[[case.filler for case in passage.cases]] = _LABELS.code(case.label for case in passage.cases)
        for marked, dep in ((self._cases, "case"), (self._markers, "mark")):
            tokens = np.flatnonzero(self._deps == _DEPS.numbers[dep])
            marked[passage.ancestors[tokens, 1]] = self._words[tokens]
        self._quoted = self._quotations()
        self._lemmas = _numbered([mention.word for mention in candidates.mentions])
        self.anaphor = candidates.pronouns[np.concatenate([candidates.pair_pronoun, candidates.later])]
        self.mention = np.concatenate([candidates.pair_mention, candidates.pronouns[candidates.earlier]])
        self._kind = one_of(candidates.sort[self.anaphor], 3)
        position = self._position()
        groups = (
            [*position, *self._description()],
            [*(Feature(values[candidates.pronouns], axes) for values, axes in position), *self._construction()],
            [*self._distance(), *self._history(), *self._structure(), *self._agreement()],
        )
        self.mentions, self.pronouns, self.pairs = map(stacked, groups)
        self.axes = [[feature.axes for feature in group] for group in groups]

    def _quotations(self) -> Indexes:
        changes, inside = np.zeros(len(self._words), np.intp), 0
        for token in np.flatnonzero(self._words == _WORDS.numbers['"']).tolist():
            now = _QUOTES.get(self._own.passage.words[token], 1 - inside)
            changes[token], inside = now - inside, now
        return changes.cumsum()

    def _has(self, dep: str) -> Flags:
        """Whether each token has such a dependent."""
        found = np.zeros(len(self._deps), bool)
        found[self._own.passage.ancestors[self._deps == _DEPS.numbers[dep], 1]] = True
        return found

    def _position(self) -> list[Feature]:
        own, passage = self._own, self._own.passage
        head, place, governor = own.head, own.place, own.governor
        sentence, (clauses, subjects) = passage.sentence[head], passage.clauses
        is_subject = np.zeros(len(passage) + 1, bool)
        is_subject[subjects] = True
        brackets = np.cumsum((self._words == _WORDS.numbers["("]) * 1 - (self._words == _WORDS.numbers[")"]))
        is_heading = self._tags[passage.ancestors[head, -1]] == _TAGS.numbers["NNP"]
        return [
            _DEPS.feature(self._deps[place]),
            _DEPS.feature(self._deps[governor]),
            _DEPS.feature(self._deps[clauses[place]]),
            _TAGS.feature(self._tags[governor]),
            _WORDS.feature(self._words[np.maximum(own.start - 1, 0)]),
            _WORDS.feature(self._words[np.minimum(own.end, len(passage) - 1)]),
            _WORDS.feature(self._cases[place]),
            _WORDS.feature(self._markers[governor]),
            _LABELS.feature(self._labels[place]),
            one_of(place != head),
            one_of(is_subject[place]),
            one_of(is_heading),
            one_of(brackets[head] > brackets[passage.starts[sentence]]),
            one_of(self._has("cop")[governor]),
            capped((passage.ancestors[place, 1:] != passage.ancestors[place, :-1]).sum(1), 6),
            stepped(own.start - passage.starts[sentence], _COUNTS),
            capped(sentence, 2),
            one_of(own.use + 1, 4),
        ]

    def _description(self) -> list[Feature]:
        own = self._own
        categories = _CATEGORIES.code([*(e.senses[0].category if e.senses else "" for e in own.entities), ""])
        named = np.array([len(entity.name) for entity in own.entities] + [0])[own.entity]
        is_noun, kind = own.kind < SELF, one_of(own.kind, 5)
        subjects = np.bincount(own.entity + 1, own.is_subject, 1)[own.entity + 1] - own.is_subject
        first_name = own.entity[own.kind == NAME][:1]
        return [
            kind.by(capped(own.end - own.start - 1, 3)),
            _WORDS.feature(_WORDS.code(mention.determiner for mention in own.mentions)),
            _CATEGORIES.feature(categories[own.entity]),
            kind.by(stepped(self._mentioned(own.entity, 0, own.head) * is_noun, _COUNTS[:4])),
            stepped(own.uses, _COUNTS),
            stepped(np.bincount(self._lemmas)[self._lemmas] * is_noun, _COUNTS),
            one_of(own.is_topic).by(kind),
            stepped(subjects * is_noun, _COUNTS[:4]),
            capped(named, 3),
            one_of(own.indefinite),
            one_of(np.isin(own.entity, first_name)),
            *(one_of(self._has(dep)[own.head]) for dep in ("cop", "acl:relcl", "nmod", "appos", "conj")),
        ]

    def _mentioned(self, entities: Indexes, start: Indexes | int, end: Indexes) -> Indexes:
        """How often each entity is mentioned from one token up to another."""
        width = len(self._deps) + 1
        keys = np.sort(self._own.entity * width + self._own.head)
        last, first = (entities * width + np.minimum(np.maximum(token, 0), width - 1) for token in (end, start))
        counts: Indexes = keys.searchsorted(last) - keys.searchsorted(first)
        return counts * (entities >= 0)

    def _construction(self) -> list[Feature]:
        """Mostly the signs of an "it" that refers to nothing: it is clear that, it was Ann who."""
        own, passage = self._own, self._own.passage
        governors = own.governor[own.pronouns].tolist()
        clause = np.array([next(iter(passage.dependents(token, *_CLAUSES)), -1) for token in governors], np.intp)
        kind = one_of(own.sort[own.pronouns], 3)
        return [
            kind.by(one_of(own.use[own.pronouns], 3)),
            kind.by(_DEPS.feature(self._deps[clause] * (clause >= 0))),
            _WORDS.feature(self._markers[clause] * (clause >= 0)),
            one_of(self._quoted[own.head[own.pronouns]]),
        ]

    def _distance(self) -> list[Feature]:
        own, anaphor, mention = self._own, self.anaphor, self.mention
        here, there, family = own.head[anaphor], own.head[mention], own.family[anaphor]
        sentences = capped(own.passage.sentence[here] - own.passage.sentence[there], 6)
        sort = one_of(own.kind[mention] > SELF).by(one_of(own.is_subject[mention]))

        def between(flags: Flags, size: int) -> Feature:
            counts = flags.cumsum(1)
            return capped(counts[family, anaphor - 1] - counts[family, mention], size)

        return [
            sentences.by(sort),
            sentences.by(self._kind),
            stepped(here - there, _TOKENS),
            one_of(here < there),
            between(own.agrees, 10).by(self._kind),
            between(own.agrees & own.is_subject, 4).by(sort),
            between(own.family == np.arange(4)[:, None], 3).by(sort),
            one_of(self._quoted[here]).by(one_of(self._quoted[there])),
        ]

    def _history(self) -> list[Feature]:
        own, passage = self._own, self._own.passage
        here, there, entity = own.head[self.anaphor], own.head[self.mention], own.entity[self.mention]
        said_of = np.full(len(passage), -1)
        said_of[own.head] = self._lemmas
        return [
            stepped(self._mentioned(entity, here - _LATELY, here), _COUNTS[:5]).by(self._kind),
            capped(self._mentioned(entity, there + 1, here), 3),
            capped(self._mentioned(entity, here, here + _LATELY // 2), 3).by(self._kind),
            one_of(self._mentioned(entity, here, passage.ends[passage.sentence[here]]) > 0),
            one_of(said_of[own.governor[self.anaphor]] == self._lemmas[self.mention]),
        ]

    def _structure(self) -> list[Feature]:
        own, anaphor, mention = self._own, self.anaphor, self.mention
        ancestors, (clauses, subjects) = own.passage.ancestors, own.passage.clauses
        here, there = own.place[anaphor], own.place[mention]
        above, clause = ancestors[own.head[anaphor]], clauses[here]
        rise = _steps(above, own.governor[mention])
        branch = above[np.arange(len(rise)), np.clip(rise - 2, 0, DEEPEST)]
        subject, use = one_of(own.is_subject[mention]), one_of(own.use[anaphor], 3)
        role = one_of(np.where(own.is_subject[anaphor], 3, own.use[anaphor]), 4)
        line = np.array([clause, clauses[clause], clauses[clauses[clause]], above[:, -1]]).T
        ruling, is_plain = _steps(subjects[line], there), own.use[anaphor] == PLAIN
        verbs = _numbered([own.passage.words[token][:5] for token in own.governor.tolist()])
        return [
            one_of(ruling, 5).by(role).by(one_of(is_plain & ~own.is_argument[anaphor])),
            capped(ruling, 3, ordered=False).by(_DEPS.feature(self._deps[clause])),
            capped(_steps(line, clauses[there]), 4, ordered=False).by(role),
            capped(rise, 6, ordered=False).by(subject).by(role),
            _DEPS.feature(self._deps[branch] * (rise > 0)).by(subject),
            capped(_steps(above, there), 5, ordered=False).by(use),
            capped(_steps(ancestors[there], own.governor[anaphor]), 4, ordered=False).by(use),
            one_of(own.share_a_verb(anaphor, mention) & is_plain),
            one_of(self._deps[here] == self._deps[there]).by(role),
            one_of(self._labels[here] == self._labels[there]).by(role),
            one_of((verbs[anaphor] == verbs[mention]) & (own.governor[anaphor] != own.governor[mention])),
        ]

    def _agreement(self) -> list[Feature]:
        own, mention, kind = self._own, self.mention, self._kind
        family, entity = own.family[self.anaphor], own.entity[mention]
        shares, is_noun = own.shares[entity], entity >= 0
        share = shares[np.arange(len(family)), family]
        gender = np.where(family <= SHE, share / (shares[:, HE] + shares[:, SHE] + 1e-9), 0.5)
        return [
            one_of(own.basis[entity], TITLE + 1).by(stepped(np.where(is_noun, gender, 0.5), _SHARES)),
            kind.by(stepped(np.where(is_noun & (own.plural[mention] == 0), share, 0.6), _SHARES)),
            kind.by(one_of(own.basis[entity], TITLE + 1)),
            kind.by(stepped(own.animacy[entity], _SHARES[2:])),
            kind.by(one_of(own.plural[mention])).by(one_of(own.kind[mention], 5)),
            kind.by(one_of(own.agrees[family, mention] | ~is_noun)),
            one_of(~is_noun & (own.family[mention] != family)),
        ]
