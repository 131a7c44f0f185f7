"""Fine-tune RoBERTa-base on EWT and the frame examples: python -m training.teacher DATA RUN"""

from __future__ import annotations

import random
import sys
from pathlib import Path

import torch

from training.examples import frame_examples, read_rows, shuffled_blocks
from training.fitting import Lesson, fit, in_steps
from training.network import Teacher

EPOCHS = 6


def new_teacher() -> Teacher:
    return Teacher("FacebookAI/roberta-base", depth=10)


def main(data: Path, run: Path) -> None:
    rng = random.Random(0)
    torch.manual_seed(0)
    ewt = read_rows(data, "ewt-train")
    examples = [row for row in frame_examples(data) if len(row["tokens"]) <= 28]
    rng.shuffle(examples)
    lessons: list[Lesson] = []
    for epoch in range(EPOCHS):
        blocks = shuffled_blocks(ewt, 220, rng)
        # The examples need a parser to find their heads, and stray from EWT's conventions: middle epochs only.
        if 1 <= epoch <= 3:
            blocks += shuffled_blocks(examples[epoch - 1 :: 3], 220, rng)
        lessons += rng.sample(blocks, len(blocks))
    run.mkdir(parents=True, exist_ok=True)
    dev = read_rows(data, "ewt-dev")
    fit(
        new_teacher(),
        in_steps(lessons, 4),
        run / "teacher.pt",
        rates=(1e-4, 1.2e-3),
        dropout_rate=0.1,
        dev=dev,
        checks=6,
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
