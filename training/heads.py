"""The layers above the encoder: tags, arcs, predicates, and a role for each (predicate, token) pair.

Position 0 of every sentence is the root.
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from training.inventory import DEPS, ROLES, TAGS

REACH = 24  # distances beyond this share one embedding
POINTER = 64
PAIR = 192


class Syntax(NamedTuple):
    """Scores for a block of sentences of one length, [sentences, positions, ...]."""

    tags: Tensor
    arcs: Tensor
    deps: Tensor
    predicates: Tensor
    starts: Tensor  # from an argument's head to its first token
    ends: Tensor  # and to its last
    parents: Tensor
    as_predicate: Tensor
    as_argument: Tensor


def distances(length: int) -> Tensor:
    places = torch.arange(length)
    return (places[None, :] - places[:, None]).clamp(-REACH, REACH) + REACH


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first_parts = [len(TAGS), 2 * POINTER, 2 * POINTER, 96, 96]
        self.first = nn.Linear(width, sum(self.first_parts))
        self.relatives = nn.Linear(width + 192, 384)
        self.second_parts = [len(DEPS), 1, POINTER, POINTER, POINTER, POINTER, PAIR, PAIR]
        self.second = nn.Linear(384, sum(self.second_parts))
        self.pointer_distance = nn.Parameter(torch.zeros(3, 2 * REACH + 1))
        self.pair_distance = nn.Embedding(2 * REACH + 1, PAIR)
        nn.init.normal_(self.pair_distance.weight, std=0.1)
        self.paths = nn.Linear(8, PAIR, bias=False)
        self.pair = nn.Linear(PAIR, 96)
        self.rivals = nn.Linear(PAIR, 96, bias=False)
        self.roles = nn.Linear(96, len(ROLES) + 2)
        self.roles.bias.data[0] = 4.0

    def forward(self, states: Tensor) -> Syntax:
        bias = 4 * self.pointer_distance[:, distances(states.shape[1])]
        tags, child, parent, down, up = self.first(states).split(self.first_parts, -1)
        arcs = (child @ parent.transpose(1, 2)).float() * 0.125 + bias[0]
        parents = arcs.softmax(-1)
        # Each token reads its likely parent and children, so a noun knows its preposition and a verb its voice.
        family = torch.cat([states, parents @ down, parents.transpose(1, 2) @ up], -1)
        deps, predicates, left, first, right, last, as_predicate, as_argument = self.second(
            self.relatives(family).relu()
        ).split(self.second_parts, -1)
        starts = (left @ first.transpose(1, 2)).float() * 0.25 + bias[1]
        ends = (right @ last.transpose(1, 2)).float() * 0.25 + bias[2]
        return Syntax(tags, arcs, deps, predicates[..., 0], starts, ends, parents, as_predicate, as_argument)

    def pairs(self, syntax: Syntax, sentence: Tensor, predicate: Tensor) -> Tensor:
        """Per predicate and token: a score for each role, then for starting and for ending an argument."""
        one = syntax.parents.detach()
        two = one @ one
        siblings = one @ one.transpose(1, 2)
        uncles = two @ one.transpose(1, 2)
        routes = [one, one.transpose(1, 2), two, two.transpose(1, 2), siblings, uncles, uncles.transpose(1, 2)]
        paths = torch.stack([*routes, two @ one], -1)[sentence, predicate]
        hidden = (
            syntax.as_predicate[sentence, predicate][:, None]
            + syntax.as_argument[sentence]
            + self.pair_distance(distances(one.shape[1])[predicate])
            + self.paths(paths * 4)
        ).relu()
        # The strongest rivals tell a subject whether its verb also has an object.
        return self.roles((self.pair(hidden) + self.rivals(hidden.amax(1, keepdim=True))).relu())
