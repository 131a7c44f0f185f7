"""What the evidence units see of a pronoun and a candidate. Each feature is one of a few numbered values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from afford.anaphora.candidates import Candidates
from afford.anaphora.mentions import PRONOUN
from afford.anaphora.passage import DEEPEST
from afford.anaphora.pronouns import HE, PLAIN, SHE
from afford.anaphora.units import Indexes


def _numbered(names: str) -> dict[str, int]:
    """0 is for anything else. Names joined by / share a number."""
    return {name: number for number, group in enumerate(names.split(), 1) for name in group.split("/")}


_DEPS = _numbered(
    "nsubj/nsubj:outer/csubj nsubj:pass obj iobj obl/obl:tmod/obl:npmod/obl:unmarked obl:agent nmod nmod:poss conj "
    "appos compound/flat/nmod:desc root expl ccomp xcomp advcl acl acl:relcl/advcl:relcl parataxis vocative"
)
_WORDS = _numbered(
    "the a/an this/that/these/those his/her/its/their my/our/your of in/at/on/from/into/near to by with for as "
    "and/or but , . ( ) \"/“/”/``/'' 's/’s/' who/whom/whose which when/while/after/before/until because/since/if/so "
    "is/was/are/were/be/been has/had/have said/says/told/asked/stated :/;/--/—"
)
_TAGS = _numbered("VBD VBZ/VBP VBN VBG VB JJ/JJR/JJS NN/NNS NNP/NNPS IN/TO MD RB PRP/PRP$ DT CD")
_LABELS = _numbered("ARG0 ARG1 ARG2 ARG3/ARG4 ARGM-LOC/ARGM-DIR ARGM-TMP")
_CATEGORIES = _numbered(
    "person animal group artifact/food/substance/plant/body location/object time/quantity communication "
    "act/event/process/phenomenon cognition/attribute/state/feeling/relation"
)
_CLAUSES = ("ccomp", "csubj", "xcomp", "advcl", "acl:relcl", "advcl:relcl", "acl")
_QUOTES = {"“": 1, "``": 1, "”": 0, "''": 0}
_TOKEN_STEPS = np.array([-12, -5, 0, 2, 3, 5, 8, 12, 17, 24, 34, 48, 70, 110, 200])
_COUNT_STEPS = np.array([1, 2, 3, 4, 6, 9, 15])
_SHARE_STEPS = np.array([0.01, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85])
_SIZES = {name: max(table.values()) + 1 for name, table in {"dep": _DEPS, "word": _WORDS, "tag": _TAGS}.items()}

# Values, and how many there can be.
Feature = tuple[NDArray[np.intp] | NDArray[np.bool_], int]


def _coded(table: dict[str, int], items: Iterable[str]) -> Indexes:
    return np.fromiter(map(table.get, items, repeat(0)), np.intp)


def _capped(values: Indexes, size: int) -> Feature:
    return np.minimum(np.maximum(values, 0), size - 1), size


def _stepped(values: NDArray[np.generic], steps: NDArray[np.generic]) -> Feature:
    return steps.searchsorted(values, "right"), len(steps) + 1


def _crossed(first: Feature, second: Feature) -> Feature:
    return first[0] * second[1] + second[0], first[1] * second[1]


def _stacked(features: Sequence[Feature]) -> tuple[Indexes, int]:
    """One column for each feature, with no number used by two; and how many numbers there are."""
    sizes = np.array([size for _, size in features])
    return (np.array([values for values, _ in features], np.intp).T + (sizes.cumsum() - sizes)), int(sizes.sum())


class Features:
    """`pairs` has a row for each pronoun and mention, then one for each chain of two pronouns."""

    def __init__(self, candidates: Candidates) -> None:
        self._own, passage = candidates, candidates.passage
        self._deps, self._words = _coded(_DEPS, passage.deps), _coded(_WORDS, passage.words)
        self._tags = _coded(_TAGS, passage.tags)
        self._labels, self._cases, self._markers = np.zeros((3, len(passage)), np.intp)
        self._labels[[case.filler for case in passage.cases]] = _coded(_LABELS, (c.label for c in passage.cases))
        for marked, dep in ((self._cases, "case"), (self._markers, "mark")):
            tokens = [token for token, own in enumerate(passage.deps) if own == dep]
            marked[passage.ancestors[tokens, 1]] = self._words[tokens] + 1
        self._quoted = self._quotations()
        self.anaphor = candidates.pronouns[np.concatenate([candidates.pair_pronoun, candidates.later])]
        self.mention = np.concatenate([candidates.pair_mention, candidates.pronouns[candidates.earlier]])
        everything = np.arange(len(candidates.mentions))
        self.mentions, mention_size = _stacked([*self._position(everything), *self._description()])
        self.pronouns, pronoun_size = _stacked([*self._position(candidates.pronouns), *self._construction()])
        self.pairs, pair_size = _stacked([*self._distance(), *self._structure(), *self._agreement()])
        self.sizes = mention_size, pronoun_size, pair_size

    def _quotations(self) -> Indexes:
        changes, inside = np.zeros(len(self._words), np.intp), 0
        for token in np.flatnonzero(self._words == _WORDS['"']).tolist():
            now = _QUOTES.get(self._own.passage.words[token], 1 - inside)
            changes[token], inside = now - inside, now
        return changes.cumsum()

    def _position(self, mentions: Indexes) -> list[Feature]:
        own, passage = self._own, self._own.passage
        head, place, governor = own.head[mentions], own.place[mentions], own.governor[mentions]
        bounds = np.array([(own.mentions[m].start - 1, own.mentions[m].end) for m in mentions.tolist()], np.intp)
        before, after = np.minimum(np.maximum(bounds.reshape(-1, 2).T, 0), len(passage) - 1)
        depth = (passage.ancestors[place, 1:] != passage.ancestors[place, :-1]).sum(1)
        return [
            (self._deps[place], _SIZES["dep"]),
            (self._deps[governor], _SIZES["dep"]),
            (self._tags[governor], _SIZES["tag"]),
            (self._words[before], _SIZES["word"]),
            (self._words[after], _SIZES["word"]),
            (self._cases[place], _SIZES["word"] + 1),
            (self._markers[governor], _SIZES["word"] + 1),
            (self._labels[place], max(_LABELS.values()) + 1),
            (place != head, 2),
            _capped(depth, 6),
            _stepped(before + 1 - passage.starts[passage.sentence[head]], _COUNT_STEPS),
            _capped(passage.sentence[head], 2),
            _capped(own.use[mentions] + 1, 4),
        ]

    def _description(self) -> list[Feature]:
        own = self._own
        categories = [entity.senses[0].category if entity.senses else "" for entity in own.entities]
        order = np.argsort(own.entity, kind="stable")
        ordinal = np.empty_like(order)
        ordinal[order] = np.arange(len(order)) - own.entity[order].searchsorted(own.entity[order])
        subjects = np.bincount(own.entity + 1, own.is_subject, 1)[own.entity + 1] - own.is_subject
        named = np.array([len(entity.name) for entity in own.entities] + [0])[own.entity]
        lengths = np.array([mention.end - mention.start for mention in own.mentions], np.intp)
        is_noun = own.kind != PRONOUN
        return [
            _crossed((own.kind, 5), _capped(lengths - 1, 3)),
            (_coded(_WORDS, (mention.determiner for mention in own.mentions)), _SIZES["word"]),
            (_coded(_CATEGORIES, [*categories, ""])[own.entity], max(_CATEGORIES.values()) + 1),
            _crossed((own.kind, 5), _stepped(ordinal * is_noun, _COUNT_STEPS[:4])),
            _stepped(np.bincount(own.entity + 1)[own.entity + 1] * is_noun, _COUNT_STEPS),
            _stepped(subjects * is_noun, _COUNT_STEPS[:4]),
            _crossed(_capped(named, 3), _capped(ordinal, 2)),
            (own.indefinite, 2),
        ]

    def _construction(self) -> list[Feature]:
        """Mostly the signs of an "it" that refers to nothing: it is clear that, it was Ann who."""
        own, passage = self._own, self._own.passage
        governors = own.governor[own.pronouns].tolist()
        clauses = [next(iter(passage.dependents(governor, *_CLAUSES)), -1) for governor in governors]
        clause = np.array(clauses, np.intp)
        kind = np.maximum(own.family[own.pronouns] - 1, 0), 3
        return [
            _crossed(kind, (own.use[own.pronouns], 3)),
            _crossed(kind, (self._deps[clause] * (clause >= 0), _SIZES["dep"])),
            (self._markers[clause] * (clause >= 0), _SIZES["word"] + 1),
            (self._quoted[own.head[own.pronouns]], 2),
        ]

    def _distance(self) -> list[Feature]:
        own, anaphor, mention = self._own, self.anaphor, self.mention
        here, there, family = own.head[anaphor], own.head[mention], own.family[anaphor]
        sentences = _capped(own.passage.sentence[here] - own.passage.sentence[there], 5)
        kin = own.family == np.arange(4)[:, None]

        def between(flags: NDArray[np.bool_], size: int) -> Feature:
            counts = flags.cumsum(1)
            return _capped(counts[family, anaphor - 1] - counts[family, mention], size)

        sort = (own.kind[mention] == PRONOUN) * 2 + own.is_subject[mention], 4
        return [
            _crossed(sentences, sort),
            _stepped(here - there, _TOKEN_STEPS),
            between(own.agrees, 8),
            _crossed(between(own.agrees & own.is_subject, 4), sort),
            _crossed(between(kin, 3), sort),
            _crossed((self._quoted[here], 2), (self._quoted[there], 2)),
        ]

    def _structure(self) -> list[Feature]:
        own, anaphor, mention = self._own, self.anaphor, self.mention
        ancestors = own.passage.ancestors
        above = ancestors[own.head[anaphor]]

        def steps(line: Indexes, token: Indexes) -> Indexes:
            """How far up the line the token is, from 1; 0 if it is not on it."""
            found = line == token[:, None]
            return np.where(found.any(1), found.argmax(1) + 1, 0)

        rise = steps(above, own.governor[mention])
        branch = above[np.arange(len(rise)), np.clip(rise - 2, 0, DEEPEST)]
        subject, use = (own.is_subject[mention], 2), (own.use[anaphor], 3)
        role = np.where(own.is_subject[anaphor], 3, own.use[anaphor]), 4
        governors = [[own.passage.words[token] for token in own.governor[side].tolist()] for side in (anaphor, mention)]
        same_verb = np.array([first == second for first, second in zip(*governors, strict=True)], bool)
        local = own.share_a_verb(anaphor, mention)
        return [
            _crossed(_crossed(_capped(rise, 6), subject), role),
            _crossed((self._deps[branch] * (rise > 0), _SIZES["dep"]), subject),
            _crossed(_capped(steps(above, own.place[mention]), 5), use),
            _crossed(_capped(steps(ancestors[own.place[mention]], own.governor[anaphor]), 4), use),
            _crossed((local, 2), (own.use[anaphor] == PLAIN, 2)),
            _crossed((self._deps[own.place[anaphor]] == self._deps[own.place[mention]], 2), role),
            _crossed((self._labels[own.place[anaphor]] == self._labels[own.place[mention]], 2), role),
            (same_verb & (own.governor[anaphor] != own.governor[mention]), 2),
        ]

    def _agreement(self) -> list[Feature]:
        own, mention = self._own, self.mention
        family, entity = own.family[self.anaphor], own.entity[mention]
        shares, kind = own.shares[entity], (np.maximum(family - 1, 0), 3)
        share = shares[np.arange(len(family)), family]
        gender = np.where(family <= SHE, share / (shares[:, HE] + shares[:, SHE] + 1e-9), share)
        clash = (own.kind[mention] == PRONOUN) & (own.family[mention] != family)
        return [
            _crossed(_crossed(kind, (own.basis[entity], 6)), _stepped(gender, _SHARE_STEPS[1::2])),
            _crossed(kind, _stepped(gender, _SHARE_STEPS)),
            _crossed(kind, _stepped(own.animacy[entity], _SHARE_STEPS[2:])),
            _crossed(_crossed(kind, (own.plural[mention], 2)), (own.kind[mention], 5)),
            _crossed(kind, (own.agrees[family, mention], 2)),
            (clash, 2),
        ]
