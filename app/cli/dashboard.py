"""`afford dashboard`."""

from __future__ import annotations

import sys
from argparse import Namespace
from dataclasses import fields

from afford.cli.commands import Commands
from afford.cli.output import print_json


def add(commands: Commands) -> None:
    command = commands.question("dashboard", dashboard, "explore in your web browser")
    command.add_argument("--port", type=int, metavar="N", help="default: 8501, or any free port if that is taken")
    command.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help="listen here (default 127.0.0.1)")
    command.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a host name that visitors may use"
    )
    command.add_argument("--allow-build", action="store_true", help="keep Build on when serving other machines")
    command.add_argument("--allow-cypher", action="store_true", help="keep the console on when serving other machines")
    command.add_argument(
        "--against", action="append", default=[], metavar="DIR", help="another knowledge base to offer and compare with"
    )
    command.add_argument("--neo4j-browser", metavar="URL", help="the address of the server's Neo4j Browser")
    command.add_argument("--no-open", action="store_true", help="do not open a web browser")


def dashboard(options: Namespace) -> None:
    from afford.dashboard.server import open_browser, serve
    from afford.dashboard.settings import Settings
    from afford.graph_schema.homes import servers_folder

    def ready(url: str) -> None:
        if options.json:
            print_json({"url": url})
        else:
            print(f"The dashboard is at {url}\nPress Ctrl-C to stop it.")
        sys.stdout.flush()
        if sys.stdout.isatty() and not options.no_open:
            open_browser(url)

    given = {field.name: getattr(options, field.name) for field in fields(Settings) if field.name != "builds"}
    serve(Settings(builds=servers_folder().with_name("dashboard"), **given), ready)
