"""What a frame says of its verb: the lemma with its particle, and whether it is negated."""

from __future__ import annotations

from afford.ingest.lemmas import verb_lemma
from afford.store.records import Frame, Sentence

_NOT = frozenset(("not", "n't", "n’t", "nt", "never", "nor", "neither", "nowhere"))
_NO = frozenset(("no", "neither", "nobody", "nothing", "none", "noone"))
_MARKERS = _NOT | _NO | {"without"}
_NOT_NEGATION = frozenset(("only", "just", "merely", "sooner", "doubt", "matter", "wonder", "more", "less", "fewer"))
_PARTICLES = frozenset("up down out off in on over away back around round about along apart aside through".split())


def describe_predicates(sentence: Sentence) -> None:
    if not sentence.frames:
        return
    tokens = sentence.tokens
    particles = {}
    if "compound:prt" in sentence.deps:
        particles = {
            sentence.heads[index]: f"_{tokens[index].lower()}"
            for index, dep in enumerate(sentence.deps)
            if dep == "compound:prt" and tokens[index].lower() in _PARTICLES and sentence.heads[index] < index
        }
    markers = [] if _MARKERS.isdisjoint(map(str.lower, tokens)) else _negative_words(tokens)
    for frame in sentence.frames:
        place = frame.predicate
        frame.lemma = verb_lemma(tokens[place], sentence.xpos[place]) + particles.get(place, "")
        frame.negated = any(_negates(sentence, frame, index, word) for index, word in markers)


def _negative_words(tokens: list[str]) -> list[tuple[int, str]]:
    """Less those in "not only", "no doubt" and "nothing but", which deny nothing."""
    words = [*map(str.lower, tokens), ""]
    return [
        (index, word)
        for index, word in enumerate(words)
        if word in _MARKERS
        and not (word in ("no", "not") and words[index + 1] in _NOT_NEGATION)
        and not (word in ("nothing", "none", "nobody") and words[index + 1] in ("but", "except"))
    ]


def _negates(sentence: Sentence, frame: Frame, index: int, word: str) -> bool:
    parent, dep, verb = sentence.heads[index], sentence.deps[index], frame.predicate
    if word == "without":  # without eating, or without eating or drinking
        return dep == "mark" and (parent == verb or (parent == sentence.heads[verb] and sentence.deps[verb] == "conj"))
    if word in _NOT and parent == verb:
        return True
    for argument in frame.args:
        if not argument.start <= index < argument.end:
            continue
        if argument.label == "ARGM-NEG":
            return True
        if sentence.xpos[argument.head].startswith("V"):
            return False  # a clause keeps its own negation
        if word in _NO and dep != "discourse" and (argument.label[3:].isdigit() or index == argument.start):
            return argument.head in (index, parent) or index == argument.start
    return False
