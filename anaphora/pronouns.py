"""The pronouns that the network knows."""

from __future__ import annotations

from typing import NamedTuple

HE, SHE, IT, THEY = range(4)
PLAIN, POSSESSIVE, REFLEXIVE = range(3)


class Form(NamedTuple):
    family: int
    use: int


# "Her" is possessive or plain by its place in the sentence.
_FORMS = (
    ("he him", "his", "himself"),
    ("she her", "hers", "herself"),
    ("it", "its", "itself"),
    ("they them", "their theirs", "themselves"),
)
PRONOUNS = {
    word: Form(family, use)
    for family, uses in enumerate(_FORMS)
    for use, words in enumerate(uses)
    for word in words.split()
}
SPEAKER = frozenset("i me my mine myself we us our ours ourselves".split())
