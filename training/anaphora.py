"""Fit the focus network's weights on GUM train and GAP development: python -m training.anaphora DATA

The network reads the texts, the weights are fitted to what its units did, and it reads them again. Within a round,
the pronouns' pools are settled in PyTorch, so that a pronoun with no gold answer learns from those that follow it.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from afford.anaphora.candidates import Candidates
from afford.anaphora.dynamics import DYNAMICS
from afford.anaphora.evidence import PATHWAYS, WEIGHTS, Weights, ambient_odds
from afford.anaphora.features import Features
from afford.anaphora.mentions import NAME, Mention
from afford.anaphora.reading import Model, Reading
from benchmarks.anaphora_sets import Span, Text, overlaps

TARGET = Path(__file__).parent.parent / "anaphora" / "data" / WEIGHTS
SETTLING = 4


@dataclass
class Example:
    """Arrays of one or more texts. Those named in REFERS hold row numbers of another."""

    arrays: dict[str, np.ndarray]


REFERS = {
    "row_mention": "mentions",
    "row_pronoun": "pronouns",
    "pair_row": "rows",
    "chain_row": "rows",
    "pair_option": "right",
    "chain_from": "right",
    "chain_to": "right",
    "nothing": "right",
    "option_pronoun": "pronouns",
}


def among(spans: list[Span], entities: np.ndarray, text: Text, own: Candidates) -> np.ndarray:
    def matches(mention: Mention) -> bool:
        tokens = (mention.start, mention.end) if mention.kind == NAME else (mention.head, mention.head + 1)
        return overlaps(text.span(*tokens), spans)

    return np.array([entity >= 0 and any(map(matches, own.entities[entity].mentions)) for entity in entities.tolist()])


def right_options(text: Text, own: Candidates) -> np.ndarray:
    """The options that the gold answers allow; all of them, for a pronoun that has none or whose answer is missing."""
    right = np.ones(len(own.option_entity), bool)
    numbers = {text.spans[head][0]: number for number, head in enumerate(own.head[own.pronouns].tolist())}
    for question in text.questions:
        if (number := numbers.get(question.start)) is None:
            continue
        options = slice(*own.first_option[number : number + 2])
        entities = own.option_entity[options]

        if question.right:
            allowed = among(question.right, entities, text, own)
        else:
            allowed = ~among(question.wrong, entities, text, own) if question.wrong else entities < 0
        if allowed.any():
            right[options] = allowed
    return right


def describe(text: Text) -> tuple[Candidates, dict[str, np.ndarray], tuple[int, ...]]:
    own = Candidates(text.sentences)
    features = Features(own)
    chains, earlier, later = own.chained_options()
    arrays = {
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
        "sort": np.maximum(own.family[own.pronouns] - 1, 0)[own.option_pronoun],
        "right": right_options(text, own),
        "heard": np.zeros((len(own.option_entity), len(PATHWAYS)), np.float32),
    }
    return own, arrays, features.sizes


def listen(own: Candidates, model: Model) -> np.ndarray:
    """What each pathway brought to each option while the network read the text."""
    reading = Reading(own, model)
    pathways, wiring = list(reading.options.pathways.values()), reading.wiring
    times = [(wiring.arrival - 1 if p.on_arrival else wiring.decision)[own.option_pronoun[p.options]] for p in pathways]
    when, sources = np.concatenate(times), np.concatenate([pathway.sources for pathway in pathways])
    outputs, moments = np.zeros(len(when)), set(when.tolist())
    for token in reading.words():
        if token in moments:
            outputs[when == token] = reading.simulation.outputs(sources[when == token])
    parts = np.split(outputs, np.cumsum([len(own) for own in times])[:-1])
    count = len(own.option_entity)
    heard = [np.bincount(p.options, p.strengths * part, count) for p, part in zip(pathways, parts, strict=True)]
    return np.array(heard, np.float32).T


def joined(examples: Sequence[dict[str, np.ndarray]]) -> dict[str, torch.Tensor]:
    batch = {}
    for name in examples[0]:
        parts = [example[name] for example in examples]
        if name in REFERS:
            shifts = np.cumsum([0] + [len(example[REFERS[name]]) for example in examples])
            parts = [part + shift for part, shift in zip(parts, shifts, strict=False)]
        batch[name] = torch.from_numpy(np.ascontiguousarray(np.concatenate(parts)))
    return batch


def summed(values: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    return values.new_zeros(count, values.shape[1]).index_add(0, groups, values)


class Committee(torch.nn.Module):
    """Several small networks, fitted side by side. Their hidden units are shipped as one layer, averaged."""

    def __init__(self, sizes: Sequence[int], members: int, width: int) -> None:
        super().__init__()
        self.members = members
        self.tables = torch.nn.ParameterList(0.05 * torch.randn(size, members * width) for size in sizes)
        self.readout = torch.nn.Parameter(0.2 * torch.randn(members, width, 2))
        self.nothing = torch.nn.Parameter(torch.zeros(sizes[1], members))
        self.pathways = torch.nn.Parameter(torch.zeros(len(PATHWAYS), 3))

    def forward(self, batch: dict[str, torch.Tensor]) -> torch.Tensor:
        """Each option's settled output, by member."""
        mentions, pronouns, hidden = (
            torch.nn.functional.embedding_bag(batch[name], table, mode="sum")
            for name, table in zip(("mentions", "pronouns", "rows"), self.tables, strict=True)
        )
        hidden = (
            hidden + mentions.index_select(0, batch["row_mention"]) + pronouns.index_select(0, batch["row_pronoun"])
        )
        hidden = hidden.relu().view(len(hidden), self.members, -1)
        outputs = torch.einsum("rmw,mwo->rmo", hidden, self.readout)
        options, pools = len(batch["right"]), batch["option_pronoun"]
        odds = summed(outputs[batch["pair_row"], :, 0].clamp(-30, 30).exp(), batch["pair_option"], options)
        nothing = self.nothing[batch["pronouns"]].sum(1) + batch["ambient"][:, None]
        inputs = (odds + 1e-20).log().index_copy(0, batch["nothing"], nothing)
        inputs = inputs + (batch["heard"] * self.pathways.T[batch["sort"]]).sum(1, keepdim=True)
        chains, settled = outputs[batch["chain_row"], :, 1], torch.zeros_like(inputs)
        for _ in range(SETTLING):
            lateral = summed(chains * settled.index_select(0, batch["chain_from"]), batch["chain_to"], options)
            drive = (inputs + lateral + DYNAMICS.option_feedback * settled).clamp(-40, 40).exp()
            settled = drive / summed(drive, pools, len(batch["pronouns"])).index_select(0, pools)
        return settled

    def loss(self, batch: dict[str, torch.Tensor]) -> torch.Tensor:
        right = summed(self(batch) * batch["right"][:, None], batch["option_pronoun"], len(batch["pronouns"]))
        return -(right + 1e-4).log().mean(1).sum()

    def weights(self) -> Weights:
        readout = self.readout.reshape(-1, 2) / self.members
        tables = (*self.tables, readout, self.nothing.mean(1), self.pathways, torch.tensor(0.9))
        return Weights(*(table.detach().numpy().copy() for table in tables))


def fit(
    examples: list[dict[str, np.ndarray]],
    sizes: Sequence[int],
    epochs: int,
    members: int = 4,
    width: int = 16,
    decay: float = 1.0,
    rate: float = 0.01,
) -> Weights:
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    committee = Committee(sizes, members, width)
    batches = [joined([examples[i] for i in part]) for part in np.array_split(random.permutation(len(examples)), 40)]
    others = [own for own in committee.parameters() if own is not committee.pathways]
    groups = [{"params": others, "weight_decay": decay}, {"params": [committee.pathways], "weight_decay": 0.1}]
    optimiser = torch.optim.AdamW(groups, rate)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [rate, 3 * rate], total_steps=epochs * len(batches), pct_start=0.1
    )
    for _ in range(epochs):
        for number in random.permutation(len(batches)):
            optimiser.zero_grad()
            committee.loss(batches[number]).backward()
            optimiser.step()
            schedule.step()
    return committee.weights()


def is_held_out(text: Text) -> bool:
    return zlib.crc32(text.name.encode()) % 4 == 0
