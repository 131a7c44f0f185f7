"""Tokens as the English Web Treebank has them: clitics and most hyphens split, abbreviations whole."""

from __future__ import annotations

import re

# These come before a name, so they never end a sentence.
TITLES = "Mr Mrs Ms Messrs Mme Mlle Dr Prof Rev Hon Gen Col Maj Capt Lt Sgt Adm Gov Sen Rep Pres Fr Mt vs v cf".split()
_ABBREVIATIONS = (
    "St Jr Sr Esq Inc Corp Co Ltd Bros Dept Univ Ave Blvd Rd Ft Jan Feb Aug Sept Sep Oct Nov Dec Calif "
    "etc al approx viz ca ft lb lbs oz pp esp incl sp spp var"
).split()
_BEFORE_NUMBERS = "No no Nos Vol vol Fig fig Figs Eq Ch ch Sec Art Op Mar Apr Jun Jul p c b d r fl ext".split()
_PREFIXES = "e x co re de un non pre post anti mid ex sub semi multi inter intra pro neo vice counter pseudo".split()
_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
_CLITIC = r"(?i:n['’]t|['’](?:s|m|d|ll|re|ve))(?![^\W_])"

TOKEN = re.compile(
    "|".join(
        [
            r"(?i:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b)|(?:do|does|did|is|was|would|could)(?=nt\b))",
            r"[A-Za-z]++(?=[ ,])",
            r"(?:https?://|ftp://|www\.)[^\s<>\"“”]*[^\s<>\"“”.,;:!?)\]'’]",
            r"\w[\w.+-]{0,63}+@[\w-]++(?:\.[\w-]++)*",
            r"[\w-]{1,63}+(?:\.[\w-]{1,63}){0,3}?\.(?:com|org|net|edu|gov|html?|pdf|doc|xls|txt|jpg)\b",
            r"(?:[A-Za-z]\.){2,8}|Ph\.D\.|[A-HJ-Z]\.(?= \S)",
            rf"(?:{'|'.join(TITLES + _ABBREVIATIONS)})\.(?!\.)",
            rf"(?:{'|'.join(_BEFORE_NUMBERS)})\.(?= ?\d)",
            r"\d{1,4}(?:/\d{1,4}){1,2}\b|(?:\d{3}-){1,2}\d{4}\b|\d++(?:[.,:]\d++)+|\d++(?=(?i:[ap]m|k?m|kg|mm|cm)\b)",
            _CLITIC,
            rf"(?i:(?:{'|'.join(_PREFIXES)})-(?={_LETTER}))?{_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|['’&](?={_LETTER})))*",
            r"[:;]-?[()DP](?!\w)|[.!?]++|-++|\*++|=++|_++|\S",
        ]
    )
)


def tokenize(text: str) -> tuple[list[str], list[int]]:
    """The tokens, and the offset at which each starts."""
    matches = list(TOKEN.finditer(text))
    return [match[0] for match in matches], [match.start() for match in matches]
