"""The commands that ask a knowledge base."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Sequence
from math import isnan
from typing import TYPE_CHECKING

import afford
from afford.cli.output import cell, print_fields, print_json, print_table, printable
from afford.graph_schema.light_driver import import_light_driver
from afford.store.errors import AffordError

if TYPE_CHECKING:
    from afford.queries.results import Example, ExplainedMesh, Side


def open_kb(options: Namespace) -> afford.KnowledgeBase:
    if options.neo4j:
        import_light_driver()
    return afford.load(options.kb, neo4j=options.neo4j, prefix=options.prefix)


def _show(options: Namespace, rows: Sequence[object], hidden: Sequence[str] = ()) -> None:
    if options.json:
        print_json(rows)
    else:
        print_table(rows, hidden)


def mesh(options: Namespace) -> None:
    question = options.word1, options.word2, options.top or None
    with open_kb(options) as kb:
        if not options.why:
            rows = kb.mesh(*question, roles=options.roles, any_role=options.any_role)
            _show(options, rows, hidden=_unused(rows, together=None) + ["role1", "role2"] * (not options.any_role))
            return
        explained = kb.why(*question, roles=options.roles, any_role=options.any_role)
    if explained and not options.json:
        print("\n\n".join("\n".join(map(printable, _reasons(row))) for row in explained))
    else:
        _show(options, explained)


def _unused(rows: Sequence[object], **blanks: object) -> list[str]:
    """The columns that hold nothing but their blank."""
    return [name for name, blank in blanks.items() if all(getattr(row, name) == blank for row in rows)]


def _reasons(row: ExplainedMesh) -> list[str]:
    together = "" if row.together is None else f", together {row.together}"
    lines = [f"{row.predicate}  score {cell(row.score)}{together}", *_quoted(row.examples)]
    return lines + _edge(row.first, row.examples) + _edge(row.second, row.examples)


def _edge(side: Side, shown: Sequence[Example] = ()) -> list[str]:
    usual = f" ({side.usual})" if side.usual else ""
    resolved = f" ({side.resolved} from pronouns)" if side.resolved else ""
    numbers = f"count {side.count}{resolved}, ppmi {cell(side.ppmi)}, weight {cell(side.weight)}"
    lines = [f"  {side.word} as {side.role}{usual}: {numbers}"]
    if side.lenders:
        lines.append("      lent by " + ", ".join(f"{lender.word} (seen {lender.count}×)" for lender in side.lenders))
    return lines + _quoted([example for example in side.examples if example not in shown][:2])


def _quoted(examples: list[Example]) -> list[str]:
    return [f"      > {example.sentence}  [{example.title or example.source}]" for example in examples]


def roles(options: Namespace) -> None:
    with open_kb(options) as kb:
        rows = kb.roles(options.word, options.top or None, everything=options.everything)
    _show(options, rows, hidden=_unused(rows, resolved=0))


def fillers(options: Namespace) -> None:
    with open_kb(options) as kb:
        rows = kb.fillers(options.role, options.top or None, everything=options.everything)
    _show(options, rows, hidden=("role",) if "|" in options.role else ())


def similar(options: Namespace) -> None:
    with open_kb(options) as kb:
        if options.other is None:
            _show(options, kb.similar(options.word, options.top or None, by=options.by or "roles"))
        elif options.why:
            (print_json if options.json else print_fields)(vars(kb.why_similar(options.word, options.other)))
        else:
            _print_score(options, kb.similarity(options.word, options.other, by=options.by or "both"))


def _print_score(options: Namespace, score: float) -> None:
    known = None if isnan(score) else score
    print(json.dumps(known) if options.json else cell(known))


def compare(options: Namespace) -> None:
    with open_kb(options) as kb:
        _show(options, kb.compare(options.word1, options.word2, options.top or None, against=options.against))


def plausible(options: Namespace) -> None:
    with open_kb(options) as kb:
        if not options.why:
            _print_score(options, kb.plausibility(options.subject, options.verb, options.object))
            return
        event = kb.why_plausible(options.subject, options.verb, options.object)
    if options.json:
        print_json(event)
        return
    lines = [f"score {cell(event.score)}" + f", relatedness {cell(event.relatedness)}" * bool(event.object)]
    for part in filter(None, (event.subject, event.object)):
        lines.append(f"{part.word}: fit {cell(part.fit)}, typicality {cell(part.typicality)}")
        missing = f"no edge to {part.role}" if part.role else "the verb was never seen with this position filled"
        lines += _edge(part.edge) if part.edge else [f"  {missing}"]
    print("\n".join(map(printable, lines)))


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
