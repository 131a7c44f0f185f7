"""Write parameters' values into a statement, so that it can be pasted anywhere."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping

from afford.graph_schema.console_guard import BadStatement, check_length, tokens

_DECLARATION = re.compile(r"^// *:params? +(.*)\n?", re.MULTILINE)
_CONSTANTS = {"true": True, "false": False, "null": None}
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'"})


def literal(value: object) -> str:
    if isinstance(value, str):
        return f"'{value.translate(_ESCAPES)}'"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, int | float):
        return repr(value).replace("e+", "e")
    raise BadStatement("A parameter is a string, a number, true, false, null, or a list of those.")


def with_values(cypher: str, parameters: Mapping[str, object] | None = None) -> str:
    """`cypher` with `parameters` written in; by default, those of its `// :param {word: 'tea'}` line."""
    check_length(cypher)
    values = _declared(cypher) if parameters is None else parameters
    literals = {f"${name}": literal(value) for name, value in values.items()}
    return "".join(literals.get(token.text, token.text) for token in tokens(_DECLARATION.sub("", cypher, count=1)))


def _declared(cypher: str) -> Mapping[str, object]:
    if not (declaration := _DECLARATION.search(cypher)):
        return {}
    python = "".join(
        repr(_CONSTANTS.get(text.lower(), text)) if kind == "name" else text for kind, text in tokens(declaration[1])
    )
    try:
        return dict(ast.literal_eval(python))
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise BadStatement("Write the parameters as a map, such as: // :param {word: 'tea', top: 10}") from None
