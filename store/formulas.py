"""Text in a CSV file that a spreadsheet would run as a formula."""

from __future__ import annotations

import re

# Where the separator is a semicolon or a tab, a cell also starts after each of those.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""")


def defused(text: str) -> str:
    """An apostrophe makes it text."""
    return _FORMULA.sub("'", text)
