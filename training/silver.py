"""Label corpus sentences with the teacher: python -m training.silver DATA RUN PART...

Each part is about 100,000 tokens, and is skipped if it exists, so that several processes can share the work.
"""

from __future__ import annotations

import json
import lzma
import random
import sys
from pathlib import Path

import torch

from afford.ingest.paragraphs import paragraphs
from afford.ingest.sentences import split_sentences
from training.examples import Targets, by_length, frame_examples
from training.fitting import span_scores
from training.network import Block, Teacher
from training.teacher import new_teacher

# Tokens to draw from each shard. Fiction stands in for speech and informal writing.
SHARES = {"fiction-001": 900_000, "fiction-002": 900_000, "wikipedia-005": 1_300_000, "simplewiki-001": 600_000}
PARTS = 40  # training.distil uses those that exist


def sample_sentences(data: Path) -> list[list[str]]:
    rng = random.Random(0)
    chosen = {tuple(row["tokens"]) for row in frame_examples(data) if len(row["tokens"]) <= 60}
    for shard, share in SHARES.items():
        with lzma.open(data / "corpus" / f"{shard}.jsonl.xz", "rt", encoding="utf-8") as lines:
            pool = [paragraph for line in lines for paragraph in paragraphs(json.loads(line)["text"])]
        rng.shuffle(pool)
        while share > 0:
            for *_, tokens in split_sentences(pool.pop()):
                if 4 <= len(tokens) <= 80:
                    chosen.add(tuple(tokens))
                    share -= len(tokens)
    sentences = sorted(map(list, chosen))
    rng.shuffle(sentences)
    # Some lose their capitals and full stop, as on the web.
    return [
        [word.lower() for word in words if word != "."] or words if rng.random() < 0.04 else words
        for words in sentences
    ]


@torch.no_grad()
def teach(teacher: Teacher, block: Block) -> Targets:
    with torch.autocast("cpu", torch.bfloat16):
        states = teacher.encode([block], 0.0)
        (syntax,) = teacher.score(states, [block])
        syntax.predicates[:, 0] = -1
        frames = (syntax.predicates > 0).nonzero()
        pairs = teacher.heads.pairs(syntax, frames[:, 0], frames[:, 1])
    roles = pairs[..., :-2].float().softmax(-1)
    frame, head = (roles[..., 0] < 0.5).nonzero().unbind(1)
    starts, ends = span_scores(syntax, pairs, frames, frame, head)
    return Targets(
        *(scores[:, 1:].float().softmax(-1).half() for scores in syntax[:3]),
        syntax.predicates[:, 1:].float().sigmoid().half(),
        frames,
        roles.half(),
        torch.stack([frame, head, starts.argmax(1), ends.argmax(1)], 1),
        (states.float() * 32).round().clamp(-127, 127).to(torch.int8),
    )


def sentences_for(data: Path, run: Path) -> list[list[str]]:
    cached = run / "silver-sentences.json"
    if not cached.exists():
        cached.write_text(json.dumps(sample_sentences(data)))
    return json.loads(cached.read_text())


def main(data: Path, run: Path, parts: list[int]) -> None:
    sentences = sentences_for(data, run)
    teacher = new_teacher()
    teacher.load_state_dict(torch.load(run / "teacher.pt")["network"])
    for module in teacher.encoder.modules():
        if isinstance(module, torch.nn.Linear):
            module.to(torch.bfloat16)  # once, not on every call
    for part in parts:
        target = run / f"silver-{part:02}.pt"
        if not target.exists():
            blocks = by_length(sentences[part::PARTS], lambda words: len(words) + 1, 700)
            torch.save([(block, tuple(teach(teacher, block))) for block in blocks], target.with_suffix(".partial"))
            target.with_suffix(".partial").replace(target)
            print(target.name, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), [int(part) for part in sys.argv[3:]] or list(range(PARTS)))
