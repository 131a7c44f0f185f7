"""What the labeller sees of a word: its first and last word piece, and its shape."""

from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import Tokenizer

SHAPES = 6
_PLAIN_PUNCTUATION = str.maketrans("“”„«»‘’‚`´", "\"\"\"\"\"'''''") | str.maketrans({"—": "--", "–": "-", "…": "..."})


def plain(word: str) -> str:
    """The word as the training data would spell it: straight quotes, ASCII dashes, no ligatures."""
    return word if word.isascii() else unicodedata.normalize("NFKC", word.translate(_PLAIN_PUNCTUATION))


def shape(word: str) -> int:
    if word.islower():
        return 0
    if word.isupper() and len(word) > 1:
        return 1
    if word[:1].isupper():
        return 2
    if word[:1].isdigit():
        return 3
    return 4 if any(map(str.isalpha, word)) else 5


def word_features(tokenizer: Tokenizer, word: str) -> tuple[int, int, int]:
    """First piece, last piece (the same for a whole word), and shape."""
    ids = tokenizer.encode(plain(word[:40]), add_special_tokens=False).ids
    ids = ids or tokenizer.encode("[UNK]", add_special_tokens=False).ids
    return ids[0], ids[-1], shape(word) + SHAPES * min(len(ids) - 1, 2)
