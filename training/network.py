"""The teacher and the student. They differ only in how words become encoder positions."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoTokenizer

from afford.ingest.pieces import SHAPES, plain, word_features
from training.encoder import Encoder
from training.heads import Heads, Syntax

Block = list[list[str]]  # sentences of one length
STUDENT = "intfloat/e5-small-v2"


class Network(nn.Module):
    def __init__(self, pretrained: str, depth: int) -> None:
        super().__init__()
        self.encoder = Encoder(pretrained, depth)
        self.heads = Heads(self.encoder.width)
        self.tokenizer = AutoTokenizer.from_pretrained(pretrained)

    def encode(self, blocks: list[Block], rate: float) -> Tensor:
        """One state for each root and word, in order."""
        raise NotImplementedError

    def score(self, states: Tensor, blocks: list[Block]) -> list[Syntax]:
        parts = states.split([len(block) * (len(block[0]) + 1) for block in blocks])
        return [
            self.heads(part.view(len(block), -1, part.shape[-1])) for part, block in zip(parts, blocks, strict=True)
        ]

    def forward(self, blocks: list[Block]) -> list[Syntax]:
        return self.score(self.encode(blocks, 0.0), blocks)


class Teacher(Network):
    """Reads up to three pieces of each word, and keeps the state of the first."""

    def __init__(self, pretrained: str, depth: int) -> None:
        super().__init__(pretrained, depth)
        for frozen in (self.encoder.positions, self.encoder.norm, self.encoder.layers[:2]):
            frozen.requires_grad_(False)
        self.split = cache(self._split)

    def _split(self, word: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(" " + plain(word), add_special_tokens=False)
        return ids if len(ids) <= 3 else [*ids[:2], ids[-1]]

    def encode(self, blocks: list[Block], rate: float) -> Tensor:
        ids: list[int] = []
        firsts, shapes = [], []
        for words in (words for block in blocks for words in block):
            start = len(ids)
            for pieces in ([self.tokenizer.cls_token_id], *map(self.split, words)):
                firsts.append(len(ids))
                ids += pieces
            ids.append(self.tokenizer.sep_token_id)
            shapes.append((1, len(ids) - start))
        return self.encoder(self.encoder.pieces(torch.tensor(ids)), shapes, rate)[firsts]


class Student(Network):
    """Spends one position on a word: the sum of its first piece, last piece and shape."""

    def __init__(self, pretrained: str, depth: int) -> None:
        super().__init__(pretrained, depth)
        self.shapes = nn.Embedding(3 * SHAPES, self.encoder.width)
        nn.init.zeros_(self.shapes.weight)
        # Used only in training, to compare the student's states with the teacher's.
        self.imitation = nn.Linear(self.encoder.width, 768)
        self.features = cache(lambda word: word_features(self.tokenizer.backend_tokenizer, word))

    def encode(self, blocks: list[Block], rate: float) -> Tensor:
        sentences = (["[CLS]", *words] for block in blocks for words in block)
        first, last, shape = torch.tensor([self.features(word) for words in sentences for word in words]).unbind(1)
        embedded = (self.encoder.pieces(first) + self.encoder.pieces(last)) * 0.5 + self.shapes(shape)
        return self.encoder(embedded, [(len(block), len(block[0]) + 1) for block in blocks], rate)


def load_student(checkpoint: Path) -> Student:
    """Rebuild a student whatever its depth, and however far it was pruned."""
    weights = torch.load(checkpoint)["network"]
    widths = [len(value) for name, value in weights.items() if name.endswith("up.bias")]
    student = Student(STUDENT, len(widths))
    for index, (layer, width) in enumerate(zip(student.encoder.layers, widths, strict=True)):
        attended = weights[f"encoder.layers.{index}.mix.weight"].shape[1]
        layer.keep_heads(torch.arange(attended * layer.heads // layer.mix.in_features))
        layer.keep_units(torch.arange(width))
        layer.activation = nn.ReLU()
    student.load_state_dict(student.state_dict() | weights)
    return student
