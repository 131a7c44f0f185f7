"""The commands and their options."""

from __future__ import annotations

import argparse
from typing import NoReturn

from afford.cli import dashboard, making, questions, resolving, scoring
from afford.cli.commands import Commands
from afford.ingest.formats import FORMATS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"afford {version('afford')}")
        parser.exit()


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="afford", description="Who does what to whom: from English text to a graph you can ask.")
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = Commands(parser)
    _add_making(commands)
    _add_questions(commands)
    resolving.add(commands)
    dashboard.add(commands)
    _add_neo4j(Commands(commands.group.add_parser("neo4j", help="run or load a Neo4j server")))
    return parser


def _add_reading(command: argparse.ArgumentParser) -> None:
    command.add_argument("--text-field", metavar="NAME", help="the field or column that holds the text")
    command.add_argument("--encoding", default="utf-8", help="of files with no byte-order mark (default utf-8)")
    command.add_argument("--input-format", choices=FORMATS, metavar="NAME", help=f"one of {', '.join(FORMATS)}")
    command.add_argument("--workers", type=int, metavar="N", help="labelling processes (default: one for each core)")
    command.add_argument("--scheduler", metavar="ADDRESS", help="label on this Dask cluster")
    command.add_argument("--device", choices=("cpu", "cuda"), default="cpu")


def _add_making(commands: Commands) -> None:
    build = commands.add("build", making.build, "create or extend a knowledge base; with no input, reweight it")
    build.add_argument("inputs", nargs="*", metavar="INPUT", help="files, folders, or - for standard input")
    build.add_argument("--method", choices=("default", "paper"))
    build.add_argument("--vectors", metavar="FILE", help="word2vec, GloVe or fastText vectors, or a spaCy pipeline")
    build.add_argument("--min-count", type=int, metavar="N", help="drop rarer words and roles (0: scale to the corpus)")
    build.add_argument(
        "--evidence", action=argparse.BooleanOptionalAction, help="put frames and sentences in the graph"
    )
    build.add_argument(
        "--resolve-pronouns", action=argparse.BooleanOptionalAction, help="count what a pronoun stands for in its place"
    )
    build.add_argument("--relabel", action="store_true", help="label the stored text again with this labeller")
    _add_reading(build)

    remove = commands.add("remove", making.remove, "take sources out of a knowledge base")
    remove.add_argument("sources", nargs="+", metavar="SOURCE", help="files, folders, or - for all that was piped in")

    label = commands.add("label", making.label, "print each sentence's frames as JSON Lines", kb=None)
    label.add_argument("file", nargs="?", default="-", metavar="FILE")
    label.add_argument("--tokenized", action="store_true", help="one sentence a line, split at spaces")
    label.add_argument("--format", choices=("afford", "allennlp"), default="afford", help="of the output")
    _add_reading(label)

    export = commands.question("export", making.export, "write vectors or the graph for other tools")
    export.add_argument("kind", choices=("npz", "svd", "concat", "csv", "graphml"))
    export.add_argument("target", metavar="PATH")
    export.add_argument("words", nargs="*", metavar="WORD", help="for graphml: the words whose neighbourhood to write")
    export.add_argument("--force", action="store_true", help="overwrite PATH")


def _add_questions(commands: Commands) -> None:
    mesh = commands.question("mesh", questions.mesh, "the verbs that could join two words", "word1", "word2", top=10)
    choice = mesh.add_mutually_exclusive_group()
    choice.add_argument("--roles", nargs=2, metavar=("A1", "A2"), help="each word's role (default ARG0 ARG1)")
    choice.add_argument("--any-role", action="store_true", help="let each verb choose the roles")
    mesh.add_argument("--why", action="store_true", help="show the numbers, lenders and sentences behind each verb")

    roles = commands.question("roles", questions.roles, "what a word does, and what is done to it", "word", top=20)
    roles.add_argument("--everything", action="store_true", help="include ARGM-MOD, -DIS and -NEG")
    fillers = commands.question(
        "fillers", questions.fillers, "the words in a role: 'sell|ARG1', 'cut with'", "role", top=20
    )
    fillers.add_argument("--everything", action="store_true", help="include pronouns and numbers")
    similar = commands.question("similar", questions.similar, "the nearest words, or how alike two are", "word", top=10)
    similar.add_argument("other", nargs="?", metavar="WORD2")
    similar.add_argument("--why", action="store_true", help="with two words, show the parts of the score")
    similar.add_argument("--by", choices=("roles", "vectors"), help="default: roles for a list, both for two words")

    compare = commands.question("compare", questions.compare, "shared and distinguishing roles", "word1", top=10)
    compare.add_argument("word2", nargs="?", metavar="WORD2")
    compare.add_argument("--against", metavar="DIR", help="compare WORD1 with itself in this knowledge base")
    plausible = commands.question("plausible", questions.plausible, "score an event", "subject", "verb")
    plausible.add_argument("object", nargs="?", metavar="OBJECT")
    plausible.add_argument("--why", action="store_true", help="show each word's role, fit and typicality")
    score = commands.question("score", scoring.score, "score every row of a CSV file")
    score.add_argument("measure", choices=("similarity", "fit", "plausibility"))
    score.add_argument("file", nargs="?", default="-", metavar="FILE")
    score.add_argument("--encoding", default="utf-8", help="of a file with no byte-order mark (default utf-8)")
    commands.question("examples", questions.examples, "sentences in which a word fills a role", "word", "role", top=10)

    cypher = commands.question("cypher", questions.cypher, "run a Cypher query that reads", "query")
    cypher.add_argument(
        "--param", action="append", default=[], metavar="NAME=TEXT", help="or NAME:=JSON, for a number or list"
    )
    info = commands.question("info", questions.info, "totals and settings")
    info.add_argument("--sources", action="store_true", help="list the source files instead")


def _add_neo4j(commands: Commands) -> None:
    up = commands.add("up", making.neo4j_up, "start a local server that holds the knowledge base", kb=False)
    up.add_argument("--bolt-port", type=int, metavar="N", help="default 7687")
    up.add_argument("--http-port", type=int, metavar="N", help="default 7474")
    load = commands.add("load", making.neo4j_load, "load the knowledge base into your own server", kb=False)
    load.add_argument("--neo4j", metavar="URI", help="default: NEO4J_URI")
    load.add_argument("--prefix", default="", help="put this before each label")
    load.add_argument("--replace", action="store_true", help="replace another knowledge base")
    commands.add("status", making.neo4j_status, "list the servers that `up` made", kb=False)
    commands.add("down", making.neo4j_down, "stop those servers; their data is kept", kb=False)
