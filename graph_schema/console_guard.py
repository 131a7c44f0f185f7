"""Lets one reading statement through, and nothing else. Read-only mode would still reach files and URLs.

Whatever the two engines might split into tokens differently is refused, and they never see a comment.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from afford.store.errors import AffordError

LONGEST = 10_000  # characters

_TOKEN = re.compile(
    r"""(?P<space>[ \t\r\n]+)
      | (?P<comment>//[^\n]*|/\*.*?\*/)
      | (?P<string>'(?:[^'\\]|\\[\\'"nrt])*'|"(?:[^"\\]|\\[\\'"nrt])*")
      | (?P<quoted>`[^`\\]+`)
      | (?P<name>[A-Za-z_]\w*)
      | (?P<number>\d+(?:[eE]-?\d+)?(?!\w))
      | (?P<parameter>\$\w+)
      | (?P<sign>(?!/\*)[-+*/%^=<>!~|&:;,.()\[\]{}])
      | (?P<stray>.)""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_OPENINGS = ("match", "optional", "with", "unwind", "return")
_FORBIDDEN = {
    word: reason
    for reason, words in {
        "changes the graph": "create merge insert set remove delete detach foreach drop alter",
        "reaches files or URLs": "load copy export import attach install",
        "reaches the engine's procedures and settings": "call use show terminate checkpoint",
    }.items()
    for word in words.split()
}
# What may stand before a bracket. Any other function could be a plug-in's, and do anything.
_CALLABLE = frozenset(
    """match with unwind return where and or xor not in by distinct case when then else limit skip contains shortest
    all any none single exists count collect sum avg min max stdev percentilecont percentiledisc
    abs ceil floor round sign sqrt exp ln log log2 log10 pow sin cos tan pi rand random
    size length head last tail reverse range coalesce nullif isempty keys properties id elementid label labels type
    nodes rels relationships startnode endnode shortestpath allshortestpaths
    tolower toupper lower upper trim ltrim rtrim left right substring replace split string_split concat levenshtein
    starts_with ends_with regexp_matches regexp_extract list_contains list_slice list_sort list_distinct
    cast tostring tointeger tofloat toboolean""".split()
)


class BadStatement(AffordError):
    """The statement was refused, is not valid, or passed a limit."""


class Token(NamedTuple):
    kind: str
    text: str


def tokens(cypher: str) -> Iterator[Token]:
    """Joined, they are `cypher` again."""
    return (Token(str(match.lastgroup), match[0]) for match in _TOKEN.finditer(cypher))


def check_length(cypher: str) -> None:
    if len(cypher) > LONGEST:
        raise BadStatement(f"A statement may have up to {LONGEST:,} characters.")


def reading_statement(cypher: str) -> str:
    """The text to run in place of `cypher`."""
    check_length(cypher)
    pieces = [Token("space", re.sub(r"[^\n]", " ", text)) if kind == "comment" else Token(kind, text)
              for kind, text in tokens(cypher)]  # fmt: skip
    statement = "".join(piece.text for piece in pieces).rstrip(" \t\r\n").removesuffix(";")
    # Neo4j decodes \u0027 before it looks for the end of a string.
    if re.search(r"\\[uU]|[\0\ud800-\udfff]", statement):
        raise BadStatement("Type the character itself: \\u escapes and NUL are not allowed.")
    parts = [token for token in tokens(statement) if token.kind != "space"]
    for before, token, after in zip([Token("", ""), *parts], parts, [*parts[1:], Token("", "")], strict=False):
        _check(before, token, after)
    if not parts or parts[0].text.lower() not in _OPENINGS:
        raise BadStatement("Start with MATCH, OPTIONAL MATCH, WITH, UNWIND or RETURN: the console only reads.")
    return statement


def _check(before: Token, token: Token, after: Token) -> None:
    word = token.text.lower()
    if token.kind == "stray":
        raise BadStatement(
            f"The console cannot read the statement from {token.text!r} on. Close each quote and comment, "
            "use straight quotes, and put unusual names in `backticks`."
        )
    if token.kind == "parameter":
        raise BadStatement(f"{token.text} has no value. Add a line such as: // :param {{{token.text[1:]}: 'tea'}}")
    if word == ";":
        raise BadStatement("The console runs one statement at a time.")
    if word in _FORBIDDEN:
        raise BadStatement(
            f"{word.upper()} {_FORBIDDEN[word]}, and the console only reads. As a name, write `{token.text}`."
        )
    if token.kind in ("name", "quoted") and after.text == "(" and (word not in _CALLABLE or before.text == "."):
        raise BadStatement(f"{token.text}() is not among the functions that the console allows.")


def check_stoppable(statement: str) -> None:
    """Neo4j heeds a time limit only between rows, so it must not be given a loop inside one expression."""
    words = " ".join(
        text.lower() if kind in ("name", "sign") else "_" for kind, text in tokens(statement) if kind != "space"
    )
    if re.search(r"= ~|\b(?:range|replace|all|any|none|single) \(|\[ \w+ in ", words):
        raise BadStatement(
            "Neo4j cannot be stopped inside =~, range(), replace() or a loop over a list, so the console does not "
            "send those. Use STARTS WITH, ENDS WITH, CONTAINS or UNWIND, or run it in Neo4j Browser."
        )
