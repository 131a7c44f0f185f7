"""The evidence units and the pronouns' pools in PyTorch, and their fitting."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import torch
from scipy.linalg import block_diag
from torch.nn.functional import embedding_bag

from afford.anaphora.coding import Axis
from afford.anaphora.dynamics import DYNAMICS
from afford.anaphora.evidence import PATHWAYS, Weights
from training.anaphora_examples import Batch, Example, joined

MEMBERS, WIDTH = 4, 24
EPOCHS, BATCHES, RATE, DECAY = 10, 30, 0.01, 1.5
SETTLING = 4
TOLD = 0.7  # how far an earlier pronoun's gold answer replaces the network's own
NOISE = 0.02  # the chance of an answer that nothing could predict
# Weights set by cross-validation, for he or she, it, and they. The focus is left out of the fitting: on the training
# texts it repeats what the evidence units already know, and would be given no say.
FOCUS = {"discourse": (1.2, 1.2, 1.2), "actor": (0.6, 0.6, 0.6)}
CASE = {"case": (0.5, 0.9, 0.9)}
UNHEARD = dict.fromkeys(FOCUS, (0.0, 0.0, 0.0))


def basis(features: Sequence[Sequence[Axis]]) -> torch.Tensor:
    """From parameters to table rows: rare combinations borrow from their parts, and ordered values vary smoothly."""
    blocks = []
    for axes in features:
        grid = np.indices([axis.size for axis in axes]).reshape(len(axes), -1, 1)
        parts = [
            0.3 * np.sign(values - np.arange(1, axis.size) + 0.5) if axis.ordered else values == np.arange(axis.size)
            for axis, values in zip(axes, grid, strict=True)
        ]
        pairs = [
            0.6 * (one[:, :, None] * other[:, None]).reshape(len(one), -1) for one, other in combinations(parts, 2)
        ]
        blocks.append(np.hstack([*parts, *pairs, *([0.3 * np.eye(grid.shape[1])] if pairs else [])]))
    return torch.tensor(block_diag(*blocks), dtype=torch.float32).to_sparse()


def summed(values: torch.Tensor, groups: torch.Tensor, count: int) -> torch.Tensor:
    return values.new_zeros(count, values.shape[1]).index_add(0, groups, values)


class Committee(torch.nn.Module):
    """Several small networks, fitted side by side. Their hidden units ship as one layer, with averaged outputs."""

    def __init__(self, axes: Sequence[Sequence[Sequence[Axis]]]) -> None:
        super().__init__()
        self.bases = [basis(features) for features in axes]
        self.factors = torch.nn.ParameterList(0.03 * torch.randn(own.shape[1], MEMBERS * WIDTH) for own in self.bases)
        self.readout = torch.nn.Parameter(0.2 * torch.randn(MEMBERS, WIDTH, 2))
        self.nothing = torch.nn.Parameter(torch.zeros(len(self.bases[1]), MEMBERS))
        self.fitted = torch.nn.Parameter(torch.zeros(len(PATHWAYS), 3))

    def tables(self) -> list[torch.Tensor]:
        return [own @ factor for own, factor in zip(self.bases, self.factors, strict=True)]

    def pathways(self, given: dict[str, tuple[float, ...]]) -> torch.Tensor:
        rows = zip(PATHWAYS, self.fitted, strict=True)
        return torch.stack([torch.tensor(given[name]) if name in given else row for name, row in rows])

    def inputs(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        """By member: each option's input, and the weight of each link between two pronouns' options."""
        mentions, pronouns, hidden = (
            embedding_bag(batch[name], table, mode="sum")
            for name, table in zip(("mentions", "pronouns", "rows"), self.tables(), strict=True)
        )
        hidden = hidden + mentions.index_select(0, batch["row_mention"])
        hidden = hidden + pronouns.index_select(0, batch["row_pronoun"])
        outputs = torch.einsum("rmw,mwo->rmo", hidden.relu().view(-1, MEMBERS, WIDTH), self.readout)
        odds = summed(outputs[batch["pair_row"], :, 0].clamp(-30, 30).exp(), batch["pair_option"], len(batch["right"]))
        nothing = self.nothing[batch["pronouns"]].sum(1) + batch["ambient"][:, None]
        heard = (batch["heard"] * self.pathways(UNHEARD | CASE).T[batch["sort"]]).sum(1, keepdim=True)
        return (odds + 1e-20).log().index_copy(0, batch["nothing"], nothing) + heard, outputs[batch["chain_row"], :, 1]

    def loss(self, batch: Batch) -> torch.Tensor:
        """The pools settle together, so a pronoun with no gold answer learns from those that follow it."""
        pools, count, right = batch["option_pronoun"], len(batch["pronouns"]), batch["right"][:, None]

        def shared(drive: torch.Tensor) -> torch.Tensor:
            return drive / summed(drive, pools, count).index_select(0, pools)

        inputs, chains = self.inputs(batch)
        settled = shared(inputs.clamp(-40, 40).exp())
        for _ in range(SETTLING - 1):
            earlier = settled.lerp(shared(settled * right + 1e-20), TOLD).index_select(0, batch["chain_from"])
            lateral = summed(chains * earlier, batch["chain_to"], len(pools))
            settled = shared((inputs + lateral + DYNAMICS.option_feedback * settled).clamp(-40, 40).exp())
        return -(summed(settled * right, pools, count) + NOISE).log().mean(1).sum()

    def weights(self) -> Weights:
        readout, never = self.readout.reshape(-1, 2) / MEMBERS, torch.tensor(2.0)
        tables = (*self.tables(), readout, self.nothing.mean(1), self.pathways(FOCUS | CASE), never)
        return Weights(*(table.detach().numpy().copy() for table in tables))


def fit(examples: Sequence[Example]) -> Weights:
    torch.manual_seed(0)
    random, committee = np.random.default_rng(0), Committee(examples[0].axes)
    batches = [
        joined([examples[i] for i in part]) for part in np.array_split(random.permutation(len(examples)), BATCHES)
    ]
    decaying = [own for own in committee.parameters() if own is not committee.fitted]
    groups = [{"params": decaying, "weight_decay": DECAY}, {"params": [committee.fitted], "weight_decay": 0.0}]
    optimiser = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=EPOCHS * BATCHES, pct_start=0.1)
    for _ in range(EPOCHS):
        for number in random.permutation(BATCHES):
            optimiser.zero_grad()
            committee.loss(batches[number]).backward()
            optimiser.step()
            schedule.step()
    return committee.weights()
