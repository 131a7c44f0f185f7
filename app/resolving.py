"""Pronouns and the focus of a text, from Reilly's network wired with a knowledge base."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from afford.anaphora.affordances import Affordances, Graph
from afford.anaphora.document import Link, read_document
from afford.anaphora.reading import Model
from afford.anaphora.results import Antecedent, Pronoun, Step, Trace
from afford.anaphora.tracing import Tracer
from afford.knowledge_base import KnowledgeBase, load
from afford.labelling import label
from afford.resolving_files import read_schemas
from afford.resolving_offsets import Offsets
from afford.starter import or_starter
from afford.store.places import Location
from afford.store.records import Sentence

Place = tuple[int, int]  # a sentence, and a token in it
_REMEMBERED: WeakKeyDictionary[KnowledgeBase, tuple[str, Affordances]] = WeakKeyDictionary()


def resolve(
    text: str, kb: KnowledgeBase | Location | None = None, *, schemas: Location | None = None, cut: Sequence[str] = ()
) -> list[Pronoun]:
    """Every third-person pronoun of `text`, with its antecedent. `schemas` is a TOML file; see docs/pronouns.md."""
    return resolve_with(make_model(kb, schemas, cut), text)


def resolve_with(model: Model, text: str) -> list[Pronoun]:
    sentences = label(text)
    return _located(read_document(sentences, model), Offsets(text, sentences))


def trace(
    text: str, kb: KnowledgeBase | Location | None = None, *, schemas: Location | None = None, cut: Sequence[str] = ()
) -> Trace:
    """`resolve`, with the activation of the focus units after each word and the coalitions at the end."""
    model, sentences, tracer = make_model(kb, schemas, cut), label(text), Tracer()
    links, offsets = read_document(sentences, model, tracer), Offsets(text, sentences)
    steps = [
        Step(offsets.tokens[token], *offsets.span(token, token + 1), *focus) for token, focus in enumerate(tracer.focus)
    ]
    return Trace(_located(links, offsets), steps, tracer.coalitions)


def confident_antecedents(sentences: Sequence[Sentence], kb: KnowledgeBase | None = None) -> dict[Place, Place]:
    """For one labelled document: each pronoun that the network is sure of, and the head of its antecedent."""
    model = make_model(kb)
    places = [(number, token) for number, own in enumerate(sentences) for token in range(len(own.tokens))]
    return {
        places[link.pronoun]: places[link.head]
        for link in read_document(sentences, model)
        if link.is_confident(float(model.weights.confident))
    }


def make_model(kb: KnowledgeBase | Location | None, schemas: Location | None = None, cut: Sequence[str] = ()) -> Model:
    written = () if schemas is None else read_schemas(schemas)
    return Model(graph_of(opened(kb)), written, [cut] if isinstance(cut, str) else cut)


def opened(kb: KnowledgeBase | Location | None) -> KnowledgeBase:
    return kb if isinstance(kb, KnowledgeBase) else _kept_open(None if kb is None else or_starter(kb))


@lru_cache(maxsize=2)
def _kept_open(folder: Path | None) -> KnowledgeBase:
    """So that a loop over texts reads each word's roles once."""
    return load(folder)


def graph_of(kb: KnowledgeBase) -> Graph:
    """What has been read from a knowledge base is remembered for as long as it stays open on the same build."""
    build = kb.info().build
    if kb not in _REMEMBERED or _REMEMBERED[kb][0] != build:
        _REMEMBERED[kb] = build, Affordances()
    affordances = _REMEMBERED[kb][1]
    return lambda words: affordances.of(words, kb.matrix)


def _located(links: list[Link], offsets: Offsets) -> list[Pronoun]:
    def phrase(start: int, end: int) -> tuple[str, int, int]:
        first, last = offsets.span(start, end)
        return offsets.text[first:last], first, last

    return [
        Pronoun(
            *phrase(link.pronoun, link.pronoun + 1),
            Antecedent(*phrase(link.start, link.end), link.generic) if link.has_antecedent else None,
            round(link.activation, 4),
        )
        for link in links
    ]
