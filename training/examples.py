"""Training examples: PropBank sentences, grouped by length, and the targets they give."""

from __future__ import annotations

import json
import lzma
import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import torch
from torch import Tensor

from training.inventory import DEPS, ROLES, TAGS

Row = dict[str, Any]
T = TypeVar("T")
_ROLE_IDS = {role: index for index, role in enumerate(ROLES)} | {"ARGM-PNC": ROLES.index("ARGM-PRP")}


class Targets(NamedTuple):
    """What a block should score: class indexes from PropBank, or distributions from the teacher.

    Positions count the root. The first four are None where only one frame of a sentence is known.
    """

    tags: Tensor | None
    arcs: Tensor | None
    deps: Tensor | None
    predicates: Tensor | None
    frames: Tensor  # [frames, (sentence, predicate)]
    roles: Tensor  # [frames, positions]
    spans: Tensor  # [arguments, (frame, head, first, last)]
    states: Tensor | None = None  # the teacher's last layer, in 32nds


def read_rows(data: Path, name: str) -> list[Row]:
    with lzma.open(data / "srl" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def frame_examples(data: Path) -> list[Row]:
    """The frame files' examples, less any that share eight words in a row, or all, with a held-out set."""

    def runs(row: Row) -> set[tuple[str, ...]]:
        words = [token.lower() for token in row["tokens"] if token.isalnum()]
        return {tuple(words[start : start + 8]) for start in range(max(1, len(words) - 7))}

    held_out = set().union(*(runs(row) for name in ("ewt-dev", "ewt-test", "masc") for row in read_rows(data, name)))
    return [row for row in read_rows(data, "frames-examples") if held_out.isdisjoint(runs(row))]


def by_length(items: Iterable[T], length: Callable[[T], int], tokens: int) -> list[list[T]]:
    """Blocks of items of one length, each of about `tokens` tokens."""
    groups: dict[int, list[T]] = defaultdict(list)
    for item in items:
        groups[length(item)].append(item)
    return [
        group[start : start + max(1, tokens // size)]
        for size, group in groups.items()
        for start in range(0, len(group), max(1, tokens // size))
    ]


def shuffled_blocks(rows: list[Row], tokens: int, rng: random.Random) -> list[list[Row]]:
    return by_length(rng.sample(rows, len(rows)), lambda row: len(row["tokens"]) + 1, tokens)


def gold_targets(rows: list[Row], parents: Tensor) -> Targets:
    """`parents`, the network's own arcs, choose the heads of arguments that have only a span."""
    length = len(rows[0]["tokens"]) + 1
    frames, roles, spans = [], [], []
    for index, row in enumerate(rows):
        for frame in row["frames"]:
            if row["xpos"] and not row["xpos"][frame["predicate"]].startswith("VB"):
                continue
            labels = [0] * length
            for argument in frame["args"]:
                first, last = argument["start"] + 1, argument["end"]
                if argument["head"] is None:
                    inside = parents[index, first : last + 1, first : last + 1]
                    head = first + int((inside.sum(1) - 0.1 * inside.sum(0)).argmin())
                else:
                    head = argument["head"] + 1
                labels[head] = _ROLE_IDS.get(argument["label"], -100)
                spans.append((len(frames), head, first, last))
            frames.append((index, frame["predicate"] + 1))
            roles.append(labels)
    arguments = [
        torch.tensor(values, dtype=torch.long).view(-1, width)
        for values, width in ((frames, 2), (roles, length), (spans, 4))
    ]
    if rows[0]["xpos"] is None:
        return Targets(None, None, None, None, *arguments)
    predicates = torch.zeros(len(rows), length)
    predicates[arguments[0][:, 0], arguments[0][:, 1]] = 1
    return Targets(
        torch.tensor([[TAGS.index(tag) for tag in row["xpos"]] for row in rows]),
        torch.tensor([row["heads"] for row in rows]) + 1,
        torch.tensor([[DEPS.index(dep) if dep in DEPS else 0 for dep in row["deps"]] for row in rows]),
        predicates[:, 1:],
        *arguments,
    )
