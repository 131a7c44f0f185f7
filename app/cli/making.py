"""The commands that make something: knowledge bases, labels, exports and servers."""

from __future__ import annotations

import sys
from argparse import Namespace
from typing import TYPE_CHECKING

import afford
from afford.cli.output import print_fields, print_json, printable
from afford.cli.questions import open_kb

if TYPE_CHECKING:
    from afford.neo4j import Status

_BUILD_OPTIONS = (
    "method vectors min_count evidence resolve_pronouns text_field encoding input_format relabel workers scheduler "
    "device"
).split()


def build(options: Namespace) -> None:
    from pathlib import Path

    inputs = [name if name == "-" else Path(name).absolute() for name in options.inputs]
    try:
        report = afford.build(
            inputs, options.kb, progress=True, **{name: getattr(options, name) for name in _BUILD_OPTIONS}
        )
    except afford.PartialBuild as error:
        _print_report(options, error.report)
        raise
    _print_report(options, report)


def remove(options: Namespace) -> None:
    _print_report(options, afford.remove(options.sources, options.kb, progress=True))


def _print_report(options: Namespace, report: afford.Report) -> None:
    if options.json:
        print_json(report)
        return
    totals = {name: value for name, value in vars(report).items() if isinstance(value, int)}
    print_fields(totals | {f"left out: {printable(reason)}": count for reason, count in report.left_out.items()})


def label(options: Namespace) -> None:
    from afford.ingest.formats.allennlp import to_prediction
    from afford.ingest.formats.stream import ReadOptions
    from afford.ingest.running import Runner
    from afford.labelling import label_file

    reading = ReadOptions(options.text_field, options.encoding, options.input_format)
    runner = Runner(options.workers, options.scheduler, options.device)
    for sentence in label_file(options.file, reading, runner, tokenized=options.tokenized):
        print_json(to_prediction(sentence) if options.format == "allennlp" else sentence)


def export(options: Namespace) -> None:
    with open_kb(options) as kb:
        kb.export(options.kind, options.target, options.words, force=options.force)
    _say(options, {"written": options.target}, f"Wrote {options.target}")


def _say(options: Namespace, data: object, message: str) -> None:
    if options.json:
        print_json(data)
    else:
        print(printable(message))


def _print_servers(options: Namespace, servers: list[Status], none: str) -> None:
    if options.json or not servers:
        _say(options, servers, none)
        return
    for number, server in enumerate(servers):
        sys.stdout.write("\n" * bool(number))
        print_fields(vars(server))


def neo4j_up(options: Namespace) -> None:
    server = afford.neo4j.up(options.kb, bolt_port=options.bolt_port, http_port=options.http_port, progress=True)
    (print_json if options.json else print_fields)(vars(server))


def neo4j_load(options: Namespace) -> None:
    changed = afford.neo4j.load(
        options.kb, options.neo4j, prefix=options.prefix, replace=options.replace, progress=True
    )
    _say(options, {"changed": changed}, "Loaded." if changed else "This build is already loaded.")


def neo4j_status(options: Namespace) -> None:
    _print_servers(
        options, afford.neo4j.status(options.kb), "No server yet. Start one with `afford neo4j up --kb DIR`."
    )


def neo4j_down(options: Namespace) -> None:
    stopped = afford.neo4j.down(options.kb)
    _say(
        options,
        stopped,
        f"Stopped the server for {', '.join(own.kb for own in stopped)}." if stopped else "No server was running.",
    )
