"""`afford resolve`."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

import afford
from afford.cli.commands import Commands
from afford.cli.output import print_json, print_table, printable

if TYPE_CHECKING:
    from afford.anaphora.results import Pronoun, Trace


def add(commands: Commands) -> None:
    command = commands.add("resolve", resolve, "find what each pronoun stands for", kb=False)
    command.add_argument("file", nargs="?", default="-", metavar="FILE", help="plain text (default: standard input)")
    command.add_argument("--encoding", default="utf-8", help="of a file with no byte-order mark (default utf-8)")
    command.add_argument("--schemas", metavar="FILE", help="your own schemas, in TOML")
    command.add_argument("--trace", action="store_true", help="also show the focus units' activation after each word")
    command.add_argument("--plot", metavar="FILE", help="draw the trace as .png, .svg or .pdf")
    command.add_argument("--force", action="store_true", help="overwrite the plot")
    command.add_argument(
        "--cut",
        action="append",
        default=[],
        metavar="LEVEL",
        help="silence sense, case, schema, focus, evidence or graph",
    )


def resolve(options: Namespace) -> None:
    from afford.resolving_files import check_plot, read_text, write_plot

    target = None if options.plot is None else check_plot(options.plot, options.force)
    text, settings = read_text(options.file, options.encoding), {"schemas": options.schemas, "cut": options.cut}
    if options.trace or target:
        trace = afford.trace(text, options.kb, **settings)
        pronouns = trace.pronouns
        if target:
            write_plot(trace, target)
    else:
        pronouns = afford.resolve(text, options.kb, **settings)
    if options.json:
        print_json(trace if options.trace else pronouns)
        return
    if options.trace:
        _print_trace(trace)
    print_table([_row(pronoun) for pronoun in pronouns])


def _row(pronoun: Pronoun) -> dict[str, object]:
    found = pronoun.antecedent
    return {
        "at": pronoun.start,
        "pronoun": pronoun.text,
        "antecedent": found and " ".join(found.text.split()) + " (the kind)" * found.generic,
        "from": found and found.start,
        "confidence": pronoun.confidence,
    }


def _print_trace(trace: Trace) -> None:
    def listed(focus: dict[str, float]) -> list[str]:
        return [
            f"{name} {focus[name]:.2f}" for name in sorted(focus, key=lambda name: -focus[name]) if focus[name] >= 0.005
        ]

    if trace.steps:
        print_table(
            [
                {"word": s.word, "discourse focus": listed(s.discourse), "actor focus": listed(s.actor)}
                for s in trace.steps
            ]
        )
        print()
    for coalition in trace.coalitions:
        print("Stable coalition:", *map(printable, coalition), sep="\n  ", end="\n\n")
