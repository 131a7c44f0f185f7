"""Why a word fills a role, two words are similar, or an event is plausible."""

from __future__ import annotations

from itertools import groupby, islice
from math import isnan
from typing import Any

from afford.asking import Asking
from afford.queries.results import Example, ExplainedPlausibility, ExplainedSimilarity, Lender, Participant, Side

SHOWN = 3


def sides(ask: Asking, word: str, roles: list[str]) -> dict[str, Side]:
    """The word's edges to those roles: an observed one with its sentences, an inferred one with its lenders."""

    def first_few(question: str, wanted: list[str]) -> dict[str, list[dict[str, Any]]]:
        rows = ask.rows(question, word=word, roles=wanted) if wanted else []
        return {role: list(islice(own, SHOWN)) for role, own in groupby(rows, lambda row: row.pop("role"))}

    edges = ask.worded(word, ask.rows("fit", word=word, roles=roles)) if roles else []
    lenders = first_few("lenders", [edge["role"] for edge in edges if not edge["count"]])
    examples = first_few("role_examples", [edge["role"] for edge in edges if edge["count"] and ask.has_evidence])
    return {
        edge["role"]: Side(
            **edge,
            word=word,
            lenders=[Lender(**row) for row in lenders.get(edge["role"], ())],
            examples=[Example(**row) for row in examples.get(edge["role"], ())],
        )
        for edge in edges
    }


def shared_roles(ask: Asking, first: str, second: str, top: int = SHOWN) -> list[str]:
    return [row["role"] for row in ask.rows("shared_roles", word1=first, word2=second, top=top)]


def why_similar(ask: Asking, first: str, second: str) -> ExplainedSimilarity:
    from afford.scoring import similarities

    score, roles, vectors = (column.item() for column in similarities(ask, [(first, second)]))
    return ExplainedSimilarity(score, roles, None if isnan(vectors) else vectors, shared_roles(ask, first, second, 10))


def why_plausible(ask: Asking, subject: str, verb: str, obj: str | None) -> ExplainedPlausibility:
    from afford.scoring import Fits, plausibilities

    parts = plausibilities(ask, [(subject, verb, obj)])
    roles = ask.verb(verb)[1]

    def participant(word: str, position: str, fit: Fits) -> Participant:
        usual = max(roles, key=lambda role: role[position])
        role = usual["role"] if usual[position] else None
        return Participant(
            word, role, fit.score.item(), fit.typicality.item(), sides(ask, word, [role]).get(role) if role else None
        )

    if obj is None:
        return ExplainedPlausibility(parts.score.item(), participant(subject, "sole_share", parts.subject), None, None)
    both = participant(subject, "subject_share", parts.subject), participant(obj, "object_share", parts.object)
    return ExplainedPlausibility(parts.score.item(), *both, parts.relatedness.item())
