"""Similarity, fit and plausibility, for one item or a million. Words and verbs are as the graph spells them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from afford.asking import FEW, Asking, Roles
from afford.graph_schema.vector_codes import decode
from afford.weighting.settings import Scoring, Shrinkage

Array = np.ndarray[tuple[int, ...], np.dtype[np.float64]]
Pairs = Sequence[tuple[str, str]]
_CHUNK = 4096
_CANDIDATES = 20_000
_SETTINGS = Scoring()


class Similarities(NamedTuple):
    score: Array
    roles: Array
    vectors: Array  # NaN where a word has none


class Fits(NamedTuple):
    score: Array
    weight: Array  # of the edge, or 0
    typicality: Array


class Plausibilities(NamedTuple):
    score: Array
    subject: Fits
    object: Fits
    relatedness: Array


def similarities(ask: Asking, pairs: Pairs) -> Similarities:
    if len(pairs) > FEW:
        from afford.matrices import cosines

        roles = cosines(ask, pairs)
    else:
        roles = np.array([ask.rows("similarity", word1=one, word2=other)[0]["score"] for one, other in pairs], float)
    roles, vectors = roles.clip(max=1).round(5), _products(ask, pairs).clip(-1, 1).round(5)
    # Unrelated words' vectors can point slightly apart, and the margin keeps them in order above 0.
    lifted = ((vectors + _SETTINGS.margin) / (1 + _SETTINGS.margin)).clip(min=0)
    both = _SETTINGS.role_share * roles + (1 - _SETTINGS.role_share) * lifted
    same = np.array([one == other for one, other in pairs], bool)
    return Similarities(np.where(same, 1, np.where(np.isnan(vectors), roles, both)).round(5), roles, vectors)


def fits(ask: Asking, pairs: Pairs) -> Fits:
    """Of (word, role) pairs. One that was too weak for an edge is estimated from its typicality alone."""
    if len(pairs) > FEW:
        from afford.matrices import weights

        edges = weights(ask, pairs)
    else:
        found = {
            (word, row["role"]): row["weight"]
            for word, roles in _by_word(pairs).items()
            for row in ask.rows("plausible", word=word, roles=roles)
        }
        edges = np.array([found.get(pair, 0) for pair in pairs], float)
    typicality = _products(ask, pairs)
    estimates = np.nan_to_num(_SETTINGS.unseen * np.exp(Shrinkage.typicality * typicality)).round(6)
    return Fits(np.where(edges > 0, edges, estimates), edges, np.nan_to_num(typicality))


def role_fits(ask: Asking, pairs: Sequence[tuple[str, Roles]]) -> Fits:
    """A preposition stands for each role that the word was seen to fill after it."""
    wanted = _by_word((word, name) for word, (names, preposition) in pairs if preposition for name in names)
    seen = {(word, row["role"], row["preposition"]) for word in wanted for row in ask.prepositions(word, wanted[word])}
    parts = [
        (index, (word, name))
        for index, (word, (names, preposition)) in enumerate(pairs)
        for name in names
        if not preposition or (word, name, preposition) in seen
    ]
    return _summed(fits(ask, [pair for _, pair in parts]), [index for index, _ in parts], [1] * len(parts), len(pairs))


def _by_word(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    roles = defaultdict(list)
    for word, role in dict.fromkeys(pairs):
        roles[word].append(role)
    return roles


def _summed(parts: Fits, owners: Sequence[int], shares: Sequence[float], size: int) -> Fits:
    """Each owner's sum of its parts times their shares."""
    return Fits(*(np.bincount(np.array(owners, int), column * shares, size).astype(float) for column in parts))


def plausibilities(ask: Asking, events: Sequence[tuple[str, str, str | None]]) -> Plausibilities:
    """Each role counts by its share of the subject's or object's position: whoever sinks is mostly ARG1."""
    roles_of = cache(lambda verb: ask.verb(verb)[1])
    pairs, owners, shares = [], [], []
    for index, (subject, verb, obj) in enumerate(events):
        places = [(subject, "sole_share")] if obj is None else [(subject, "subject_share"), (obj, "object_share")]
        for side, (word, position) in enumerate(places):
            for role in roles_of(verb):
                if role[position]:
                    pairs.append((word, role["role"]))
                    owners.append(2 * index + side)
                    shares.append(role[position])
    sides = _summed(fits(ask, pairs), owners, shares, 2 * len(events))
    first, second = (Fits(*(column[side::2] for column in sides)) for side in (0, 1))
    relatedness = np.nan_to_num(_products(ask, [(subject, obj or "") for subject, _, obj in events]))
    # An event is only as possible as its less typical participant.
    weakest = np.minimum(first.typicality, second.typicality)
    score = (first.score * second.score) ** _SETTINGS.fit_power
    score *= np.exp(_SETTINGS.weakest * weakest + _SETTINGS.relatedness * relatedness)
    alone = np.array([obj is None for _, _, obj in events], bool)
    return Plausibilities(np.where(alone, first.score, score).round(6), first, second, relatedness)


def nearest_vectors(ask: Asking, word: str, top: int) -> list[tuple[str, float]]:
    """Among the commonest words."""
    (words, vectors), own = ask.once(_common_vectors), _stored_vectors(ask, [word])
    if not own or not words:
        return []
    cosines = (vectors @ decode(own)[0]).astype(float).round(4)
    ranked = np.argsort(-cosines, kind="stable")[: top + 3]
    return [(words[row], cosines[row].item()) for row in ranked if words[row].lower() != word.lower()][:top]


def _common_vectors(ask: Asking) -> tuple[list[str], Any]:
    common = ask.rows("words", kinds=["noun", "name", "other"], top=_CANDIDATES)
    stored = _stored_vectors(ask, [row["word"] for row in common])
    return [row["key"] for row in stored], decode(stored) if stored else None


def _stored_vectors(ask: Asking, keys: Collection[str]) -> list[dict[str, Any]]:
    if len(keys) > FEW:
        return ask.rows("vectors", keys=list(keys))
    return [row for key in keys for row in ask.rows("vector", key=key)]


def _products(ask: Asking, pairs: Pairs) -> Array:
    """The dot products of the vectors of words or roles; NaN where one has none."""
    stored = _stored_vectors(ask, {key for pair in pairs for key in pair})
    if not stored:
        return np.full(len(pairs), np.nan)
    vectors = decode(stored)
    vectors = np.vstack([vectors, np.full(vectors.shape[1], np.nan, vectors.dtype)])
    rows = {row["key"]: index for index, row in enumerate(stored)}
    places = np.array([rows.get(key, -1) for pair in pairs for key in pair]).reshape(-1, 2)
    chunks = np.array_split(places, 1 + len(places) // _CHUNK)
    return np.concatenate([np.einsum("ij,ij->i", *vectors[chunk.T], dtype=float) for chunk in chunks])
