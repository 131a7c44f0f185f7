"""Write a student as one static int8 ONNX graph: python -m training.export DATA CHECKPOINT MODEL

The graph takes sentences of one length and its scales are fixed, so no sentence affects another's labels.
"""

from __future__ import annotations

import json
import random
import sys
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from training.encoder import Layer
from training.examples import Row, read_rows, shuffled_blocks
from training.fitting import span_scores
from training.inventory import DEPS, ROLES, TAGS
from training.network import Student, load_student

# Without VNNI, onnxruntime adds two uint8 × int8 products in 16 bits. 2 × 255 × 64 cannot overflow them.
WEIGHT_LIMIT = 64
OUTPUTS = ["tags", "heads", "deps", "frames", "arguments", "scores"]


def operator(
    name: str, inputs: list[Tensor | None], like: Tensor, width: int, dtype: torch.dtype, **attributes: float
) -> Tensor:
    version = 1 if "::" in name else None
    return torch.onnx.ops.symbolic(
        name, inputs, attributes, dtype=dtype, shape=(*like.shape[:-1], width), version=version
    )


class Int8Linear(nn.Module):
    """A linear layer over uint8 inputs, with the input range that loses least on `seen`."""

    def __init__(self, linear: nn.Linear, seen: Tensor) -> None:
        super().__init__()

        def error(scale: Tensor, zero: Tensor) -> float:
            rounded = ((seen / scale + zero).round().clamp(0, 255) - zero) * scale
            return float((rounded - seen).square().sum())

        low, high = seen.min().clamp(max=0), seen.max()
        ranges = [(low * left, high * right) for left in (1, 0.7, 0.5, 0.35) for right in (1, 0.7, 0.5, 0.35)]
        choices = [((top - bottom) / 255, (-255 * bottom / (top - bottom)).round()) for bottom, top in ranges]
        scale, zero = min(choices, key=lambda choice: error(*choice))
        scales = linear.weight.data.abs().amax(1).clamp(min=1e-8) / WEIGHT_LIMIT
        weight = _rounded(linear.weight.data / scales[:, None], seen)
        self.width = linear.out_features
        self.scale, self.zero = nn.Buffer(scale), nn.Buffer(zero.to(torch.uint8))
        self.weight = nn.Buffer(weight.T.contiguous().to(torch.int8))
        self.scales, self.zeros = nn.Buffer(scales), nn.Buffer(torch.zeros(self.width, dtype=torch.int8))
        self.bias = nn.Buffer(linear.bias.data)
        self.whole_bias = nn.Buffer((linear.bias.data / (scale * scales)).round().int())

    def quantise(self, states: Tensor) -> Tensor:
        if states.dtype == torch.uint8:
            return states
        return operator("QuantizeLinear", [states, self.scale, self.zero], states, states.shape[-1], torch.uint8)

    def forward(self, states: Tensor) -> Tensor:
        inputs = [self.quantise(states), self.weight, self.scale, self.scales, self.zero, self.zeros, self.bias]
        return operator("com.microsoft::MatMulIntegerToFloat", inputs, states, self.width, torch.float32)


def _rounded(weight: Tensor, seen: Tensor) -> Tensor:
    """Round column by column, passing each error on to the columns that can make up for it (GPTQ)."""
    gram = seen.T @ seen
    gram += torch.eye(len(gram)) * gram.diag().mean() * 0.02
    factor = torch.linalg.cholesky(torch.linalg.inv(gram.double()), upper=True).float()
    columns = weight.T.clone()
    for index, column in enumerate(columns):
        whole = column.round().clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
        columns[index + 1 :].addr_(factor[index, index + 1 :], (column - whole) / factor[index, index], alpha=-1)
        column.copy_(whole)
    return columns.T


def fused_layer(layer: Layer, states: Tensor) -> Tensor:
    qkv, up, down = layer.qkv, layer.up, layer.down
    inputs = [qkv.quantise(states), qkv.weight, qkv.bias, qkv.scale, qkv.scales, None, qkv.zero, qkv.zeros]
    context = operator(
        "com.microsoft::QAttention", inputs, states, qkv.width // 3, torch.float32, num_heads=layer.heads
    )
    states = layer.mix_norm(states + layer.mix(context))
    # Requantising with a zero point of 0 is the ReLU, so the widest activations never exist as floats.
    flat = up.quantise(states).flatten(0, 1)
    inputs = [flat, up.scale, up.zero, up.weight, up.scales, up.zeros, up.whole_bias, down.scale, down.zero]
    hidden = operator("com.microsoft::QGemm", inputs, flat, up.width, torch.uint8)
    return layer.down_norm(states + down(hidden).view(states.shape))


class Shipped(nn.Module):
    """Word features [sentences, positions, 3] in; the best tags, arcs and arguments out."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student
        table = student.encoder.pieces.weight.data
        scales = table.abs().amax(1, keepdim=True) / 127
        self.table, self.scales = nn.Buffer((table / scales).round().to(torch.int8)), nn.Buffer(scales * 0.5)

    def forward(self, words: Tensor) -> tuple[Tensor, ...]:
        encoder, heads, lookup = self.student.encoder, self.student.heads, nn.functional.embedding
        first, last = (lookup(ids, self.table).float() * lookup(ids, self.scales) for ids in words.unbind(2)[:2])
        places = torch.arange(words.shape[1])
        states = encoder.norm(first + last + self.student.shapes(words[:, :, 2]) + lookup(places, encoder.positions))
        for layer in encoder.layers:
            states = fused_layer(layer, states)
        syntax = heads(states)
        # The first sentence's root always counts as a predicate, so that no tensor below is empty.
        roots = (places == 0)[None]
        chosen = (syntax.predicates > 0) & ~roots | roots & (torch.arange(words.shape[0]) == 0)[:, None]
        frames = chosen.nonzero()
        torch._check(frames.shape[0] > 0)
        pairs = heads.pairs(syntax, frames[:, 0], frames[:, 1])
        chances = pairs[..., :-2].softmax(-1)
        # A head is kept when some role is likelier than none, even if several roles share the odds.
        frame, head = ((chances[..., 0] < 0.5) | roots).nonzero().unbind(1)
        starts, ends = span_scores(syntax, pairs, frames, frame, head)
        arguments = torch.stack([frame, head, starts.argmax(1), ends.argmax(1)], 1)
        arcs = syntax.arcs - 1e4 * (places[:, None] == places[None])
        return syntax.tags.argmax(2), arcs.argmax(2), syntax.deps.argmax(2), frames, arguments, chances[frame, head]


@torch.no_grad()
def export(student: Student, calibration: list[Row], target: Path) -> None:
    del student.imitation
    large = {
        name: part
        for name, part in student.named_modules()
        if isinstance(part, nn.Linear) and part.in_features >= 128 and part.bias is not None
    }
    seen: dict[nn.Module, list[Tensor]] = {part: [] for part in large.values()}
    for part in seen:
        part.register_forward_pre_hook(lambda part, inputs: seen[part].append(inputs[0].flatten(0, -2)))
    blocks = shuffled_blocks(calibration, 150, random.Random(0))
    for syntax in student([[row["tokens"] for row in block] for block in blocks]):
        student.heads.pairs(syntax, *(syntax.predicates > 0).nonzero().unbind(1))
    for name, part in large.items():
        student.set_submodule(name, Int8Linear(part, torch.cat(seen[part])))

    free = torch.export.Dim.DYNAMIC
    program = torch.onnx.export(
        Shipped(student).eval(),
        (torch.ones(3, 7, 3, dtype=torch.long),),
        input_names=["words"],
        output_names=OUTPUTS,
        dynamic_shapes=[{0: free, 1: free}],
        opset_version=20,
    )
    model = program.model_proto
    graph = model.graph
    # The exporter's notes hold this machine's paths.
    for item in (graph, *graph.node, *graph.value_info, *graph.input, *graph.output, *graph.initializer):
        del item.metadata_props[:]
    labels = {"tags": TAGS, "deps": DEPS, "roles": ROLES}
    onnx.helper.set_model_props(
        model, {"labels": json.dumps(labels), "tokenizer": student.tokenizer.backend_tokenizer.to_str()}
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, target)


if __name__ == "__main__":
    data, checkpoint, target = map(Path, sys.argv[1:])
    export(load_student(checkpoint), read_rows(data, "ewt-train")[::20], target)
