"""Where sentences end, and where a long one is best cut into windows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from afford.ingest.tokens import TITLES, tokenize

# Capitalised, these words nearly always open a sentence.
OPENERS = frozenset(
    "The A An This That These Those There It He She We They You His Her Its Their Our My In On At As If When While "
    "After Before However But And Then So For What Why How Some Many Most Each All Although".split()
)
LONGEST_SENTENCE = 1000
_CLOSERS = frozenset("\"'”’)]»_")
_TITLES = frozenset(f"{title}." for title in TITLES) | {"e.g.", "i.e."}
_CUTS = {";": 4, ":": 3, "—": 3, "--": 3, ",": 1}


def split_sentences(paragraph: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each sentence's first character, the character after its last, and its tokens."""
    tokens, offsets = tokenize(paragraph)
    for start, end in sentence_bounds(tokens, offsets):
        yield offsets[start], offsets[end - 1] + len(tokens[end - 1]), tokens[start:end]


def sentence_bounds(tokens: Sequence[str], offsets: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The first token of each sentence of a paragraph, and the token after its last."""
    start, count = 0, len(tokens)
    for index in [index for index, token in enumerate(tokens) if token[-1] in ".!?…"]:
        end = index + 1
        while end < count and tokens[end] in _CLOSERS and offsets[end] == offsets[end - 1] + len(tokens[end - 1]):
            end += 1
        if end < count and _ends_sentence(tokens, start, index, end):
            yield from windows(tokens, start, end, LONGEST_SENTENCE)
            start = end
    yield from windows(tokens, start, count, LONGEST_SENTENCE)


def _ends_sentence(tokens: Sequence[str], start: int, index: int, end: int) -> bool:
    stop, following = tokens[index], tokens[end]
    if stop[0].isalnum():
        initial = end + 1 < len(tokens) and tokens[end + 1] == "."
        return following in OPENERS and stop not in _TITLES and not initial
    if following[0] in ",;:.!?…)—" or (index == start + 1 and tokens[start].isdigit()) or index == start:
        return False
    if following[0].islower():
        # After a short word this may be an unlisted abbreviation, unless the writer uses no capitals.
        uncapitalised = tokens[start][0].islower() and len(stop) == 1
        return end == index + 1 and (uncapitalised or (stop == "." and len(tokens[index - 1]) > 4))
    return True


def windows(tokens: Sequence[str], start: int, end: int, longest: int) -> Iterator[tuple[int, int]]:
    """Cover start..end with runs of at most `longest` tokens, cut between clauses where possible."""

    def strength(cut: int) -> tuple[int, int]:
        before, after = tokens[cut - 1], tokens[cut]
        joins = after in ("and", "but", "or", "so")
        return (5 if before in (".", "!", "?") else _CUTS.get(before, 0) * 2 + joins + (after in OPENERS), cut)

    while end - start > longest:
        cut = max(range(start + longest // 3, min(start + longest, end - 8) + 1), key=strength)
        yield start, cut
        start = cut
    if start < end:
        yield start, end
