"""The options that commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable

Run = Callable[[argparse.Namespace], None]


class Commands:
    def __init__(self, parent: argparse.ArgumentParser) -> None:
        self.group = parent.add_subparsers(required=True, metavar="COMMAND")

    def add(self, name: str, run: Run, summary: str, kb: bool | None = True) -> argparse.ArgumentParser:
        """`kb` says whether --kb is required; None leaves it out."""
        command = self.group.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run)
        command.add_argument("--json", action="store_true", help="print data, not tables")
        if kb is not None:
            command.add_argument("--kb", metavar="DIR", required=kb, help="the knowledge base's folder")
        return command

    def question(
        self, name: str, run: Run, summary: str, *words: str, top: int | None = None
    ) -> argparse.ArgumentParser:
        command = self.add(name, run, summary, kb=False)
        for word in words:
            command.add_argument(word, metavar=word.upper())
        command.add_argument("--neo4j", metavar="URI", help="ask this server instead of the folder")
        command.add_argument("--prefix", help="the label prefix, if the server holds several knowledge bases")
        if top:
            command.add_argument(
                "--top", type=int, metavar="N", default=top, help=f"rows to show (default {top}; 0 for all)"
            )
        return command
