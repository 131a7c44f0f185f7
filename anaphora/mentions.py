"""The noun phrases and pronouns of a passage."""

from __future__ import annotations

from dataclasses import dataclass

from afford.anaphora.passage import Passage
from afford.anaphora.pronouns import POSSESSIVE, PRONOUNS, SPEAKER, Form
from afford.ingest.lemmas import noun_lemma

NOUN, NAME, GROUP, SELF, PRONOUN = range(5)
_MODIFIERS = frozenset("det det:predet amod compound nummod nmod:poss nmod:desc".split())
_NAME_JOINS = frozenset("- de del della di da du van von der den la le al bin ibn".split())
_INDEFINITE = frozenset("a an another any each every no some one several many".split())
_NOT_PHRASES = frozenset("compound flat fixed goeswith nmod:desc advmod discourse".split())
_QUANTIFIERS = frozenset("some many most both all others these those few several".split())
_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "obl", "nmod")
_LONGEST = 12  # tokens in a name or a phrase's modifiers


@dataclass(slots=True)
class Mention:
    kind: int
    head: int
    start: int
    end: int
    word: str  # a noun's lemma
    plural: bool = False
    indefinite: bool = False
    determiner: str = ""
    form: Form | None = None
    entity: int = -1


def find_mentions(passage: Passage) -> list[Mention]:
    """In the order of their heads. A coordination gives a mention for each conjunct, and one for the group."""
    found: list[Mention] = []
    words, deps = passage.words, passage.deps
    named_until = 0
    for token, tag in enumerate(passage.tags):
        word = words[token]
        if word in PRONOUNS and (tag[:3] == "PRP" or not passage.tokens[token][1].isupper()):
            form = PRONOUNS[word]
            if word == "her" and (tag == "PRP$" or deps[token] == "nmod:poss"):
                form = Form(form.family, POSSESSIVE)
            found.append(Mention(PRONOUN, token, token, token + 1, word, form=form))
        elif tag[:3] == "PRP":
            if word in SPEAKER:
                found.append(Mention(SELF, token, token, token + 1, "me"))
        elif tag[:3] == "NNP" and not (passage.tokens[token].islower() or word[0] in "*("):
            if token >= named_until:
                found.append(_name(passage, token))
                named_until = found[-1].end
        elif token < named_until:
            continue
        elif tag[:2] == "NN":
            if deps[token] not in _NOT_PHRASES and word[0].isalpha():
                found.append(_noun(passage, token, noun_lemma(word, tag), tag[-1] == "S"))
        elif tag == "VBG" and deps[token] == "csubj":  # flying is not cheap
            found.append(Mention(NOUN, token, token, token + 1, word))
        elif deps[token] in _ARGUMENTS and (word in _QUANTIFIERS or (tag == "CD" and word.isalpha())):
            found.append(_noun(passage, token, word, word != "one"))
    return sorted(found + _groups(passage, found), key=lambda mention: mention.head)


def _noun(passage: Passage, head: int, lemma: str, plural: bool) -> Mention:
    start, determiner = head, ""
    for child in reversed(passage.children[head]):
        if head - _LONGEST < child < head and passage.deps[child] in _MODIFIERS:
            start = child
            if passage.deps[child] in ("det", "nmod:poss"):
                determiner = passage.words[child]
    while (inner := passage.children[start]) and head - _LONGEST < inner[0] < start < head:
        start = inner[0]
    return Mention(NOUN, head, start, head + 1, lemma, plural, determiner in _INDEFINITE, determiner)


def _name(passage: Passage, start: int) -> Mention:
    """A run of proper nouns, as far as the parse keeps them together."""
    tags, heads, end = passage.tags, passage.heads, start + 1
    limit = min(start + _LONGEST, int(passage.ends[passage.sentence[start]]))
    while end < limit:
        part = end + (passage.words[end] in _NAME_JOINS and end + 1 < limit)
        if tags[part][:3] != "NNP" or passage.words[part] in PRONOUNS:
            break
        joined = start <= heads[part] < part or passage.deps[end - 1] in ("compound", "nmod:desc", "amod")
        if not joined and passage.deps[part] != "flat":
            break
        end = part + 1
    outward = [token for token in range(start, end) if not start <= heads[token] < end or heads[token] == token]
    head = max(outward or [start], key=lambda token: passage.deps[token] not in _NOT_PHRASES)
    plural = tags[head] == "NNPS"
    phrase = _noun(passage, head, noun_lemma(passage.words[end - 1], "NNS" if plural else "NN"), plural)
    if phrase.determiner in ("a", "an") and head == end - 1:  # a Dalmatian
        return phrase
    return Mention(NAME, head, start, end, phrase.word, plural, False, phrase.determiner)


def _groups(passage: Passage, mentions: list[Mention]) -> list[Mention]:
    at = {mention.head: mention for mention in mentions}
    groups = {}
    for last in mentions:
        if passage.deps[last.head] == "conj" and last.kind != SELF:
            first = at.get(passage.heads[last.head])
            if first and first.head < last.head and first.kind != SELF:
                groups[first.head] = Mention(GROUP, first.head, first.start, last.end, first.word, plural=True)
    return list(groups.values())
