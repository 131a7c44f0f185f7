"""Make the encoder cheaper before it learns the task: python -m training.slim DATA RUN

Each GELU feed-forward layer is replaced by a narrower ReLU one, fitted to give the same outputs on corpus text.
"""

from __future__ import annotations

import random
import sys
from pathlib import Path

import torch
from torch import Tensor, nn

from training.examples import by_length
from training.network import STUDENT, Student
from training.silver import sentences_for

UNITS = 1024
STEPS = 900


def main(data: Path, run: Path) -> None:
    torch.manual_seed(0)
    blocks = by_length(sentences_for(data, run), len, 500)
    random.Random(0).shuffle(blocks)
    original = Student(STUDENT, depth=6).requires_grad_(False)
    slim = Student(STUDENT, depth=6)
    seen: dict[nn.Module, tuple[Tensor, Tensor]] = {}
    for layer in original.encoder.layers:
        for part in (layer.up, layer.down):
            part.register_forward_hook(lambda part, inputs, output: seen.update({part: (inputs[0], output)}))
    pairs = list(zip(original.encoder.layers, slim.encoder.layers, strict=True))

    original.encode(blocks[-40:], 0.0)
    for wide, narrow in pairs:
        importance = seen[wide.down][0].std(0) * wide.down.weight.norm(dim=0)
        narrow.keep_units(importance.topk(UNITS).indices)
        narrow.activation = nn.ReLU()

    optimiser = torch.optim.Adam(slim.parameters(), lr=1.5e-3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1.5e-3, total_steps=STEPS, pct_start=0.05)
    for step in range(STEPS):
        with torch.autocast("cpu", torch.bfloat16):
            original.encode(blocks[2 * step : 2 * step + 2], 0.0)
            outputs = [(narrow.down(narrow.up(seen[wide.up][0]).relu()), seen[wide.down][1]) for wide, narrow in pairs]
        errors = torch.stack([nn.functional.mse_loss(ours.float(), theirs.float()) for ours, theirs in outputs])
        errors.sum().backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % 100 == 0:
            print(step, errors.detach(), flush=True)
    torch.save({"network": slim.state_dict()}, run / "slim.pt")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
