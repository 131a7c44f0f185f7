"""The commands that ask a knowledge base."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

import afford
from afford.cli.output import cell, print_fields, print_json, print_table, printable
from afford.store.errors import AffordError

if TYPE_CHECKING:
    from afford.queries.results import Example, ExplainedMesh


def open_kb(options: Namespace) -> afford.KnowledgeBase:
    return afford.load(options.kb, neo4j=options.neo4j, prefix=options.prefix)


def _show(options: Namespace, rows: Sequence[object], hidden: Sequence[str] = ()) -> None:
    if options.json:
        print_json(rows)
    else:
        print_table(rows, hidden)


def mesh(options: Namespace) -> None:
    with open_kb(options) as kb:
        ask = kb.why if options.why else kb.mesh
        rows = ask(options.word1, options.word2, options.top or None, roles=options.roles, any_role=options.any_role)
    if options.why and rows and not options.json:
        print("\n\n".join("\n".join(_reasons(row)) for row in rows))  # type: ignore[arg-type]
    else:
        _show(options, rows, hidden=() if options.any_role else ("role1", "role2"))


def _reasons(row: ExplainedMesh) -> list[str]:
    lines = [f"{row.predicate}  score {cell(row.score)}, together {cell(row.together)}", *_quoted(row.examples)]
    for side in (row.first, row.second):
        usual = f" ({side.usual})" if side.usual else ""
        numbers = f"count {side.count}, ppmi {cell(side.ppmi)}, weight {cell(side.weight)}"
        lines.append(f"  {side.word} as {side.role}{usual}: {numbers}")
        if side.lenders:
            lines.append(
                "      lent by " + ", ".join(f"{lender.word} (seen {lender.count}×)" for lender in side.lenders)
            )
        lines += _quoted([example for example in side.examples if example not in row.examples][:2])
    return [printable(line) for line in lines]


def _quoted(examples: list[Example]) -> list[str]:
    return [f"      > {example.sentence}  [{example.title or example.source}]" for example in examples]


def roles(options: Namespace) -> None:
    with open_kb(options) as kb:
        _show(options, kb.roles(options.word, options.top or None, everything=options.everything))


def fillers(options: Namespace) -> None:
    with open_kb(options) as kb:
        rows = kb.fillers(options.role, options.top or None, everything=options.everything)
    _show(options, rows, hidden=("role",) if "|" in options.role else ())


def similar(options: Namespace) -> None:
    with open_kb(options) as kb:
        _show(options, kb.similar(options.word, options.top or None, by=options.by))


def compare(options: Namespace) -> None:
    with open_kb(options) as kb:
        _show(options, kb.compare(options.word1, options.word2, options.top or None, against=options.against))


def plausible(options: Namespace) -> None:
    with open_kb(options) as kb:
        score = kb.plausibility(options.subject, options.verb, options.object)
    print(json.dumps(score) if options.json else cell(score))


def examples(options: Namespace) -> None:
    with open_kb(options) as kb:
        rows = kb.examples(options.word, options.role, options.top or None)
    _show(
        options,
        rows if options.json else [{"title": row.title or row.source, "sentence": row.sentence} for row in rows],
    )


def cypher(options: Namespace) -> None:
    parameters = {}
    for given in options.param:
        name, equals, value = given.partition("=")
        try:
            if not equals:
                raise ValueError
            parameters[name.removesuffix(":")] = json.loads(value) if name.endswith(":") else value
        except ValueError:
            raise AffordError(f"--param takes NAME=TEXT or NAME:=JSON, not {given!r}.") from None
    with open_kb(options) as kb:
        _show(options, kb.cypher(options.query, **parameters))


def info(options: Namespace) -> None:
    with open_kb(options) as kb:
        if options.sources:
            _show(options, [{"source": source, "documents": count} for source, count in kb.sources().items()])
        elif options.json:
            print_json(kb.info())
        else:
            fields = dict(vars(kb.info()))
            settings = fields.pop("settings")
            print_fields(fields | settings)
