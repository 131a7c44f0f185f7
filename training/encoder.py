"""A BERT-style encoder that never pads: sentences of one length share an attention block."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

Shape = tuple[int, int]  # sentences, positions


def dropout(states: Tensor, rate: float) -> Tensor:
    """Dropout from random bytes, several times faster on a CPU than PyTorch's own."""
    if not rate:
        return states
    noise = torch.empty(states.numel() // 8, dtype=torch.int64).random_(-(2**63), 2**63 - 1)
    keep = noise.view(torch.uint8).view(states.shape) >= round(256 * rate)
    return states * keep * (1 / (1 - rate))


class Layer(nn.Module):
    def __init__(self, source: nn.Module, heads: int) -> None:
        """Take over the weights of a Hugging Face BERT or RoBERTa layer."""
        super().__init__()
        parts = [source.get_submodule(f"attention.self.{name}") for name in ("query", "key", "value")]
        width = parts[0].weight.shape[1]
        self.heads = heads
        self.qkv = nn.Linear(width, 3 * width)
        self.qkv.weight.data = torch.cat([part.weight.data for part in parts])
        self.qkv.bias.data = torch.cat([part.bias.data for part in parts])
        self.mix = source.get_submodule("attention.output.dense")
        self.mix_norm = source.get_submodule("attention.output.LayerNorm")
        self.up = source.get_submodule("intermediate.dense")
        self.down = source.get_submodule("output.dense")
        self.down_norm = source.get_submodule("output.LayerNorm")
        self.activation: nn.Module = nn.GELU()

    def keep_units(self, units: Tensor) -> None:
        """Narrow the feed-forward layer to these hidden units."""
        self.up.weight = nn.Parameter(self.up.weight.data[units])
        self.up.bias = nn.Parameter(self.up.bias.data[units])
        self.down.weight = nn.Parameter(self.down.weight.data[:, units])
        self.up.out_features = self.down.in_features = len(units)

    def keep_heads(self, heads: Tensor) -> None:
        """Narrow the attention to these heads."""
        columns = torch.arange(self.mix.in_features).view(self.heads, -1)[heads].flatten()
        rows = torch.cat([columns + part * self.mix.in_features for part in range(3)])
        self.qkv.weight = nn.Parameter(self.qkv.weight.data[rows])
        self.qkv.bias = nn.Parameter(self.qkv.bias.data[rows])
        self.mix.weight = nn.Parameter(self.mix.weight.data[:, columns])
        self.heads, self.qkv.out_features, self.mix.in_features = len(heads), len(rows), len(columns)

    def forward(self, states: Tensor, shapes: list[Shape], rate: float) -> Tensor:
        attended = []
        blocks = self.qkv(states).split([rows * length for rows, length in shapes])
        for block, (rows, length) in zip(blocks, shapes, strict=True):
            query, key, value = block.view(rows, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4).unbind()
            context = functional.scaled_dot_product_attention(query, key, value)
            attended.append(context.transpose(1, 2).reshape(rows * length, -1))
        states = self.mix_norm(states + dropout(self.mix(torch.cat(attended)), rate))
        return self.down_norm(states + dropout(self.down(self.activation(self.up(states))), rate))


class Encoder(nn.Module):
    def __init__(self, pretrained: str, depth: int) -> None:
        from transformers import AutoModel

        super().__init__()
        source = AutoModel.from_pretrained(pretrained)
        table = source.embeddings
        self.width: int = source.config.hidden_size
        self.pieces = table.word_embeddings.requires_grad_(False)
        # RoBERTa's positions start after its padding index.
        first = getattr(table, "padding_idx", -1) + 1
        self.positions = nn.Parameter(
            table.position_embeddings.weight.data[first : first + 400] + table.token_type_embeddings.weight.data[0]
        )
        self.norm = table.LayerNorm
        self.layers = nn.ModuleList(
            Layer(layer, source.config.num_attention_heads) for layer in source.encoder.layer[:depth]
        )

    def forward(self, embedded: Tensor, shapes: list[Shape], rate: float) -> Tensor:
        places = torch.cat([torch.arange(length).repeat(rows) for rows, length in shapes])
        states = dropout(self.norm(embedded + functional.embedding(places, self.positions)), rate)
        for layer in self.layers:
            states = layer(states, shapes, rate)
        return states
