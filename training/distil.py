"""Train the pruned student on the teacher's labels and on EWT: python -m training.distil DATA RUN"""

from __future__ import annotations

import random
import sys
from pathlib import Path

import torch

from training.examples import Targets, frame_examples, read_rows, shuffled_blocks
from training.fitting import Lesson, fit, in_steps
from training.network import load_student

PASSES = 3
EWT_EPOCHS = 4  # in each pass


def main(data: Path, run: Path) -> None:
    rng = random.Random(0)
    torch.manual_seed(0)
    ewt, examples = read_rows(data, "ewt-train"), frame_examples(data)
    silver: list[Lesson] = [
        (block, Targets(*targets)) for part in sorted(run.glob("silver-*.pt")) for block, targets in torch.load(part)
    ]
    lessons: list[Lesson] = []
    for turn in range(PASSES):
        blocks = silver + [block for _ in range(EWT_EPOCHS) for block in shuffled_blocks(ewt, 400, rng)]
        if turn == 1:
            blocks += shuffled_blocks([row for row in examples if len(row["tokens"]) <= 40], 400, rng)
        lessons += rng.sample(blocks, len(blocks))
    student, dev = load_student(run / "pruned.pt"), read_rows(data, "ewt-dev")
    fit(student, in_steps(lessons, 3), run / "student.pt", rates=(4e-4, 1.2e-3), dropout_rate=0.0, dev=dev, checks=12)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
