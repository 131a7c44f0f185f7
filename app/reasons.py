"""Why a word fills a role, two words are similar, or an event is plausible."""

from __future__ import annotations

from functools import cache
from math import isnan

from afford.asking import Asking
from afford.queries.results import Example, ExplainedPlausibility, ExplainedSimilarity, Lender, Participant, Side

SHOWN = 3


class Sides:
    """Explains the edges of a few words, asking for what they have in common only once."""

    def __init__(self, ask: Asking) -> None:
        self._ask, self._wording = ask, cache(ask.wording)

    def of(self, word: str, role: str) -> Side | None:
        ask = self._ask
        for edge in map(self._wording(word), ask.rows("fit", word=word, role=role)):
            lenders, examples = [], []
            if not edge["count"]:
                lenders = [Lender(**row) for row in ask.rows("lenders", word=word, role=role, top=SHOWN)]
            elif ask.has_evidence:
                found = ask.rows("examples", word=word, roles=[role], preposition="", top=SHOWN)
                examples = [Example(**row) for row in found]
            return Side(**edge, word=word, lenders=lenders, examples=examples)
        return None


def shared_roles(ask: Asking, first: str, second: str, top: int = SHOWN) -> list[str]:
    return [row["role"] for row in ask.rows("shared_roles", word1=first, word2=second, top=top)]


def why_similar(ask: Asking, first: str, second: str) -> ExplainedSimilarity:
    from afford.scoring import similarities

    score, roles, vectors = (column.item() for column in similarities(ask, [(first, second)]))
    return ExplainedSimilarity(score, roles, None if isnan(vectors) else vectors, shared_roles(ask, first, second, 10))


def why_plausible(ask: Asking, subject: str, verb: str, obj: str | None) -> ExplainedPlausibility:
    from afford.scoring import Fits, plausibilities

    parts = plausibilities(ask, [(subject, verb, obj)])
    roles, sides = ask.verb(verb)[1], Sides(ask)

    def participant(word: str, position: str, fit: Fits) -> Participant:
        usual = max(roles, key=lambda role: role[position])
        role = usual["role"] if usual[position] else None
        return Participant(word, role, fit.score.item(), fit.typicality.item(), sides.of(word, role) if role else None)

    if obj is None:
        return ExplainedPlausibility(parts.score.item(), participant(subject, "sole_share", parts.subject), None, None)
    both = participant(subject, "subject_share", parts.subject), participant(obj, "object_share", parts.object)
    return ExplainedPlausibility(parts.score.item(), *both, parts.relatedness.item())
