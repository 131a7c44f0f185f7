"""Meshing two words, and the reasons for each answer."""

from __future__ import annotations

from collections.abc import Sequence

from afford.asking import Asking, Word, argument_label, limit
from afford.queries.results import Example, ExplainedMesh, Lender, Mesh, Side
from afford.store.errors import AffordError

_SHOWN = 3


def mesh(
    ask: Asking, first: Word, second: Word, roles: Sequence[str] | None, any_role: bool, top: int | None
) -> list[Mesh]:
    if roles is not None and (any_role or len(roles) != 2):
        raise AffordError("Give one role for each word, such as ('ARG0', 'ARG1'), or ask for any role; not both.")
    if any_role:
        tied = ask.rows("mesh_any_role", word1=first.text, word2=second.text, top=limit(top))
        rows = [row for index, row in enumerate(tied) if not index or tied[index - 1]["predicate"] != row["predicate"]]
    else:
        arg1, arg2 = map(argument_label, roles or ("ARG0", "ARG1"))
        rows = ask.rows("mesh", word1=first.text, word2=second.text, arg1=arg1, arg2=arg2, top=limit(top))
    observed = [row for row in rows if row.pop("observed")]
    if not observed or not ask.has_evidence:
        return [Mesh(together=0 if ask.has_evidence else None, **row) for row in rows]
    (rare, rare_role), (common, common_role) = sorted(
        [(first, "role1"), (second, "role2")], key=lambda side: side[0].uses
    )
    counted = ask.rows("together", word1=rare.text, word2=common.text, roles1=[row[rare_role] for row in observed])
    frames = {(row["role1"], row["role2"]): row["frames"] for row in counted}
    return [Mesh(together=frames.get((row[rare_role], row[common_role]), 0), **row) for row in rows]


def explain(ask: Asking, first: Word, second: Word, row: Mesh) -> ExplainedMesh:
    both = []
    if row.together:
        both = ask.rows(
            "together_examples", word1=first.text, word2=second.text, role1=row.role1, role2=row.role2, top=_SHOWN
        )
    sides = _side(ask, first.text, row.role1), _side(ask, second.text, row.role2)
    return ExplainedMesh(**vars(row), first=sides[0], second=sides[1], examples=[Example(**found) for found in both])


def _side(ask: Asking, word: str, role: str) -> Side:
    (edge,) = ask.edges("fit", word, role=role)
    lenders, examples = [], []
    if not edge["count"]:
        lenders = [Lender(**row) for row in ask.rows("lenders", word=word, role=role, top=_SHOWN)]
    elif ask.has_evidence:
        examples = [Example(**row) for row in ask.rows("examples", word=word, roles=[role], preposition="", top=_SHOWN)]
    return Side(**edge, word=word, lenders=lenders, examples=examples)
