"""The loss, the resumable training loop, and the score on EWT dev that chooses between runs."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from training.encoder import dropout
from training.examples import Row, Targets, by_length, gold_targets
from training.heads import Heads, Syntax
from training.inventory import ROLES
from training.network import Block, Network

# A block of PropBank rows, or of sentences with the teacher's targets.
Lesson = list[Row] | tuple[Block, Targets]
IMITATION = 0.005
_SCORED = torch.tensor([role.startswith("ARG") and role != "ARGM-PRR" for role in ROLES])


def _cross_entropy(scores: Tensor, target: Tensor) -> Tensor:
    classes = scores.shape[-1]
    target = target.float().reshape(-1, classes) if target.is_floating_point() else target.long().flatten()
    return functional.cross_entropy(scores.float().reshape(-1, classes), target, reduction="sum")


def span_scores(syntax: Syntax, pairs: Tensor, frames: Tensor, frame: Tensor, head: Tensor) -> tuple[Tensor, Tensor]:
    """Scores of each position as the first and as the last token of the arguments (frame, head)."""
    sentence, predicate = frames[frame, 0], frames[frame, 1, None]
    places, own = torch.arange(pairs.shape[1]), head[:, None]
    across = ((places - predicate) * (own - predicate) <= 0) & (places != own) | (places == 0)
    starts = (syntax.starts[sentence, head] + pairs[frame, :, -2]).masked_fill(across | (places > own), -30)
    ends = (syntax.ends[sentence, head] + pairs[frame, :, -1]).masked_fill(across | (places < own), -30)
    return starts, ends


def loss(heads: Heads, syntax: Syntax, targets: Targets) -> Tensor:
    total = torch.zeros(())
    for scores, target, weight in zip(syntax[:3], targets[:3], (0.5, 0.7, 0.4), strict=True):
        if target is not None:
            total = total + weight * _cross_entropy(scores[:, 1:], target)
    if targets.predicates is not None:
        total = total + functional.binary_cross_entropy_with_logits(
            syntax.predicates[:, 1:].float(), targets.predicates.float(), reduction="sum"
        )
    if len(targets.frames):
        pairs = heads.pairs(syntax, targets.frames[:, 0], targets.frames[:, 1])
        total = total + 2 * _cross_entropy(pairs[..., :-2], targets.roles)
        frame, head, first, last = targets.spans.unbind(1)
        starts, ends = span_scores(syntax, pairs, targets.frames, frame, head)
        total = total + 0.6 * (_cross_entropy(starts, first) + _cross_entropy(ends, last))
    return total


def step_loss(network: Network, lessons: list[Lesson], rate: float) -> Tensor:
    blocks = [item[0] if isinstance(item, tuple) else [row["tokens"] for row in item] for item in lessons]
    states = dropout(network.encode(blocks, rate), rate)
    parts = states.split([len(block) * (len(block[0]) + 1) for block in blocks])
    total = torch.zeros(())
    for item, part, syntax in zip(lessons, parts, network.score(states, blocks), strict=True):
        targets = item[1] if isinstance(item, tuple) else gold_targets(item, syntax.parents)
        total = total + loss(network.heads, syntax, targets)
        if targets.states is not None:
            imitated = network.imitation(part).float()
            total = total + IMITATION * functional.mse_loss(imitated, targets.states / 32, reduction="sum")
    return total


@torch.no_grad()
def head_f1(network: Network, rows: list[Row]) -> float:
    """A quick head F1 from the raw scores, without the shipped decoder's constraints."""
    right = found = expected = 0
    for block in by_length(rows, lambda row: len(row["tokens"]), 800):
        with torch.autocast("cpu", torch.bfloat16):
            (syntax,) = network([[row["tokens"] for row in block]])
            syntax.predicates[:, 0] = -1
            sentence, predicate = (syntax.predicates > 0).nonzero().unbind(1)
            labels = network.heads.pairs(syntax, sentence, predicate)[..., :-2].argmax(-1)
        targets = gold_targets(block, syntax.parents)
        gold = torch.zeros(syntax.arcs.shape, dtype=torch.long)
        gold[targets.frames[:, 0], targets.frames[:, 1]] = targets.roles.clamp(min=0)
        right += int(((gold[sentence, predicate] == labels) & _SCORED[labels]).sum())
        found += int(_SCORED[labels].sum())
        expected += int(_SCORED[gold].sum())
    return 200 * right / (found + expected)


def fit(
    network: Network,
    steps: Sequence[list[Lesson]],
    checkpoint: Path,
    *,
    rates: tuple[float, float],
    dropout_rate: float,
    dev: list[Row],
    checks: int,
) -> None:
    """Train with (encoder, heads) learning rates, going on from `checkpoint` if it exists."""
    groups: list[list[Tensor]] = [[], []]
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            groups[not name.startswith("encoder.")].append(parameter)
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], betas=(0.9, 0.98), fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    started = time.monotonic()
    for step in range(done, len(steps)):
        share = min((step + 1) / min(150, 0.1 * len(steps)), 1, 1.4 * (1 - step / len(steps)))
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * share
        with torch.autocast("cpu", torch.bfloat16):
            total = step_loss(network, steps[step], dropout_rate)
        (total / 1000).backward()
        torch.nn.utils.clip_grad_norm_(groups[0] + groups[1], 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        if step % 100 == 10:
            print(f"step {step}/{len(steps)} {time.monotonic() - started:.0f}s loss {total.item():.0f}", flush=True)
        if (step + 1) * checks // len(steps) > step * checks // len(steps):
            partial = checkpoint.with_suffix(".partial")
            torch.save(
                {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}, partial
            )
            partial.replace(checkpoint)
            print(f"step {step + 1}/{len(steps)} dev head F1 {head_f1(network, dev):.2f}", flush=True)


def in_steps(lessons: list[Lesson], per_step: int) -> list[list[Lesson]]:
    return [lessons[start : start + per_step] for start in range(0, len(lessons), per_step)]
