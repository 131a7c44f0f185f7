"""The mesh score: mean reciprocal rank, in the top 10, of the verb of events that a graph has not read."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

import afford
from afford.store.observations import observations
from afford.store.tables import Tables, rows_among

Event = tuple[str, str, str]  # ARG0, verb, ARG1


def _pairs(rows: pa.Table) -> pa.Table:
    """Every two observations of one frame."""
    others = rows.select(["id", "word", "label"]).rename_columns(["id", "other", "other_label"])
    return rows.join(others, "id")


def _events(rows: pa.Table) -> Iterator[Event]:
    nouns = rows_among(rows.filter((pc.field("kind") == "noun") & ~pc.field("negated")), "label", ["ARG0", "ARG1"])
    found = _pairs(nouns).filter((pc.field("label") == "ARG0") & (pc.field("other_label") == "ARG1"))
    return zip(*found.select(["word", "predicate", "other"]).to_pydict().values(), strict=True)


def unseen_events(read: Tables, unread: Tables, known: set[str], count: int = 5000) -> list[Event]:
    """Both arguments are known common nouns that never shared a frame in `read`; its 20 commonest verbs are out."""
    events = {event for rows in observations(unread, "default") for event in _events(rows)}
    candidates = sorted(event for event in events if event[0] in known and event[2] in known)
    words = pa.array(sorted({word for one, _, other in candidates for word in (one, other)}))
    verbs: Counter[str] = Counter()
    shared = []
    for rows in observations(read, "default"):
        verbs.update(verb for _, verb, _ in _events(rows))
        pairs = _pairs(rows_among(rows, "word", words))
        shared.append(pc.unique(pc.binary_join_element_wise(pairs["word"], pairs["other"], "\t")))
    keys = pa.array([f"{one}\t{other}" for one, _, other in candidates])
    seen = set(pc.unique(pa.concat_arrays([part.filter(pc.is_in(part, keys)) for part in shared])).to_pylist())
    common = dict(verbs.most_common(20))
    fresh = [event for event in candidates if f"{event[0]}\t{event[2]}" not in seen and event[1] not in common]
    return random.Random(0).sample(fresh, min(count, len(fresh)))


def reciprocal_rank(events: Iterable[Event], top_ten: Callable[[str, str], list[str]]) -> float:
    ranked = [(top_ten(one, other), verb) for one, verb, other in events]
    return sum(1 / (verbs.index(verb) + 1) for verbs, verb in ranked if verb in verbs) / len(ranked)


def mesh_score(kb: afford.KnowledgeBase, events: list[Event]) -> float:
    def top_ten(one: str, other: str) -> list[str]:
        try:
            return [row.predicate for row in kb.mesh(one, other)]
        except afford.UnknownWord:
            return []

    if kb.info().settings["method"] == "paper":  # it knows no particles, so "give" is right for "give up"
        events = [(one, verb.partition("_")[0], other) for one, verb, other in events]
    return reciprocal_rank(events, top_ten)


def constant_score(events: list[Event]) -> float:
    """Of always answering with these very events' ten commonest verbs."""
    verbs = [verb for verb, _ in Counter(verb for _, verb, _ in events).most_common(10)]
    return reciprocal_rank(events, lambda one, other: verbs)


def seen_words(kb: afford.KnowledgeBase) -> set[str]:
    return {row.word for row in kb.words(None, kinds=("noun", "name", "other")) if row.count}
