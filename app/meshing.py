"""Meshing two words, and the reasons for each answer."""

from __future__ import annotations

from collections.abc import Sequence

from afford.asking import Asking, Word, argument_label, limit
from afford.queries.results import Example, ExplainedMesh, Mesh
from afford.reasons import SHOWN, sides
from afford.store.errors import AffordError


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
    wanted = {f"roles{side}": [row[f"role{side}"] for row in observed] for side in (1, 2)}
    counted = ask.rows("together", word1=first.text, word2=second.text, **wanted)
    frames = {(row["role1"], row["role2"]): row["frames"] for row in counted}
    return [Mesh(together=frames.get((row["role1"], row["role2"]), 0), **row) for row in rows]


def explain(ask: Asking, first: Word, second: Word, rows: list[Mesh]) -> list[ExplainedMesh]:
    ones = sides(ask, first.text, [row.role1 for row in rows])
    others = sides(ask, second.text, [row.role2 for row in rows])
    explained = []
    for row in rows:
        pair = {"word1": first.text, "word2": second.text, "role1": row.role1, "role2": row.role2}
        both = ask.rows("together_examples", **pair, top=SHOWN) if row.together else []
        examples = [Example(**found) for found in both]
        explained.append(ExplainedMesh(**vars(row), first=ones[row.role1], second=others[row.role2], examples=examples))
    return explained
