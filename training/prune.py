"""Teach the slim encoder the task, then cut what it needs least: python -m training.prune DATA RUN [HEADS UNITS]"""

from __future__ import annotations

import random
import sys
from pathlib import Path

import torch
from torch import Tensor

from training.examples import read_rows, shuffled_blocks
from training.fitting import Lesson, fit, in_steps, step_loss
from training.network import Student, load_student

HEADS, UNITS = 53, 4096  # kept in all six layers, of 72 and 6,144
ROUNDS = 4


def importance(student: Student, steps: list[list[Lesson]]) -> tuple[list[Tensor], list[Tensor]]:
    """For each layer's heads and units, a first-order estimate of the loss from removing it."""
    layers = student.encoder.layers
    heads = [torch.zeros(layer.heads) for layer in layers]
    units = [torch.zeros(layer.down.in_features) for layer in layers]
    for lessons in steps:
        student.zero_grad()
        with torch.autocast("cpu", torch.bfloat16):
            total = step_loss(student, lessons, 0.0)
        total.backward()
        for layer, head, unit in zip(layers, heads, units, strict=True):
            head += (layer.mix.weight.data * layer.mix.weight.grad).sum(0).view(layer.heads, -1).sum(1).square()
            unit += (layer.down.weight.data * layer.down.weight.grad).sum(0).square()
    return heads, units


def best(scores: list[Tensor], count: int, multiple: int, least: int) -> list[Tensor]:
    """Each layer's part of the `count` highest scores, in sizes that suit the matrix kernels."""
    threshold = torch.cat(scores).topk(count).values[-1]
    sizes = [max(least, round(int((own >= threshold).sum()) / multiple) * multiple) for own in scores]
    return [own.topk(size).indices.sort().values for own, size in zip(scores, sizes, strict=True)]


def main(data: Path, run: Path, heads: int = HEADS, units: int = UNITS) -> None:
    rng = random.Random(0)
    ewt, dev = read_rows(data, "ewt-train"), read_rows(data, "ewt-dev")
    lessons: list[Lesson] = []
    for _ in range(3):
        blocks = shuffled_blocks(ewt, 220, rng)
        lessons += rng.sample(blocks, len(blocks))
    student = load_student(run / "slim.pt")
    fit(student, in_steps(lessons, 3), run / "warm.pt", rates=(3e-4, 2e-3), dropout_rate=0.05, dev=dev, checks=2)
    layers = student.encoder.layers
    for turn in range(ROUNDS):
        head_scores, unit_scores = importance(student, in_steps(lessons[turn * 100 : turn * 100 + 100], 1))
        now = [sum(map(len, scores)) for scores in (head_scores, unit_scores)]
        goal = [have - (have - want) // (ROUNDS - turn) for have, want in zip(now, (heads, units), strict=True)]
        kept = zip(layers, best(head_scores, goal[0], 1, 4), best(unit_scores, goal[1], 32, 256), strict=True)
        for layer, own_heads, own_units in kept:
            layer.keep_heads(own_heads)
            layer.keep_units(own_units)
    print([(layer.heads, layer.down.in_features) for layer in layers])
    torch.save({"network": student.state_dict()}, run / "pruned.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
