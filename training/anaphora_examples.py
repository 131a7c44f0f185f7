"""Annotated texts as the arrays that fitting needs."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch

from afford.anaphora.candidates import Candidates
from afford.anaphora.evidence import PATHWAYS, ambient_odds
from afford.anaphora.features import Features
from afford.anaphora.mentions import NAME, Mention
from afford.anaphora.reading import Model, Reading
from benchmarks.anaphora_sets import Span, Text, overlaps

Batch = dict[str, torch.Tensor]
# The arrays that hold row numbers of another, and so shift when texts are joined.
_REFERS = {
    "row_mention": "mentions",
    "row_pronoun": "pronouns",
    "option_pronoun": "pronouns",
    "pair_row": "rows",
    "chain_row": "rows",
    "pair_option": "right",
    "chain_from": "right",
    "chain_to": "right",
    "nothing": "right",
}


class Example:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.candidates = own = Candidates.of(text.sentences)
        features = Features(own)
        self.axes = features.axes
        chains, earlier, later = own.chained_options()
        self.arrays = {
            "mentions": features.mentions,
            "pronouns": features.pronouns,
            "rows": features.pairs,
            "row_mention": features.mention,
            "row_pronoun": own.pronouns.searchsorted(features.anaphor),
            "pair_row": np.arange(len(own.pair_option)),
            "pair_option": own.pair_option,
            "chain_row": len(own.pair_option) + chains,
            "chain_from": earlier,
            "chain_to": later,
            "nothing": own.first_option[:-1],
            "ambient": ambient_odds(own).astype(np.float32),
            "option_pronoun": own.option_pronoun,
            "sort": own.sort[own.pronouns][own.option_pronoun],
            "right": self._right_options(),
            "heard": np.zeros((len(own.option_entity), len(PATHWAYS)), np.float32),
        }

    def _among(self, spans: list[Span], entities: np.ndarray) -> np.ndarray:
        def matches(mention: Mention) -> bool:
            tokens = (mention.start, mention.end) if mention.kind == NAME else (mention.head, mention.head + 1)
            return overlaps(self.text.span(*tokens), spans)

        known = self.candidates.entities
        return np.array([entity >= 0 and any(map(matches, known[entity].mentions)) for entity in entities.tolist()])

    def _right_options(self) -> np.ndarray:
        """Those that the gold answers allow. If a pronoun has no answer among its options, it may take any."""
        own = self.candidates
        right = np.ones(len(own.option_entity), bool)
        numbers = {self.text.spans[head][0]: number for number, head in enumerate(own.head[own.pronouns].tolist())}
        for question in self.text.questions:
            if (number := numbers.get(question.start)) is None:
                continue
            options = slice(*own.first_option[number : number + 2])
            entities = own.option_entity[options]
            if question.right:
                allowed = self._among(question.right, entities)
            else:
                allowed = ~self._among(question.wrong, entities) if question.wrong else entities < 0
            if allowed.any():
                right[options] = allowed
        return right

    def listen(self, model: Model) -> None:
        """Record what each pathway brings to each option while the network reads the text."""
        reading, pronouns = Reading(self.candidates, model), self.candidates.option_pronoun
        pathways, wiring = reading.options.pathways, reading.wiring
        times = [(wiring.arrival - 1 if own.on_arrival else wiring.decision)[pronouns[own.options]] for own in pathways]
        when, sources = np.concatenate(times), np.concatenate([own.sources for own in pathways])
        outputs, moments = np.zeros(len(when)), set(when.tolist())
        for token in reading.words():
            if token in moments:
                outputs[when == token] = reading.simulation.outputs(sources[when == token])
        parts = np.split(outputs, np.cumsum([len(own) for own in times])[:-1])
        for column, (pathway, part) in enumerate(zip(pathways, parts, strict=True)):
            self.arrays["heard"][:, column] = np.bincount(pathway.options, pathway.strengths * part, len(pronouns))


def joined(examples: Sequence[Example]) -> Batch:
    batch = {}
    for name in examples[0].arrays:
        parts = [example.arrays[name] for example in examples]
        if name in _REFERS:
            shifts = np.cumsum([0] + [len(example.arrays[_REFERS[name]]) for example in examples])
            parts = [part + shift for part, shift in zip(parts, shifts, strict=False)]
        batch[name] = torch.from_numpy(np.ascontiguousarray(np.concatenate(parts)))
    return batch
