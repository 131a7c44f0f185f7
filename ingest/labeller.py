"""The role labeller: runs the shipped network over sentences and decodes its frames."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from afford.ingest.pieces import word_features
from afford.ingest.predicates import describe_predicates
from afford.ingest.sentences import windows
from afford.ingest.version import MODEL
from afford.store.errors import AffordError
from afford.store.records import Argument, Frame, Sentence

# The network has seen few sentences this long. Longer ones are labelled better in windows well short of it.
LONGEST_WHOLE, WINDOW = 90, 60
_BATCH = 450  # positions; more would push the activations out of the L2 cache
_ONCE_A_FRAME = frozenset(("ARG0", "ARG1", "ARG2", "ARG3", "ARG4"))
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


class Labeller:
    """A sentence's labels depend on its own tokens only: batches are never padded, and scales are fixed."""

    def __init__(self, device: str = "cpu", model: Path = MODEL) -> None:
        if _PROVIDERS.get(device) not in onnxruntime.get_available_providers():
            raise AffordError(f"Device {device!r} is not available. Use cpu, or install onnxruntime-gpu for cuda.")
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        # onnxruntime's fused skip-and-normalise kernel is several times slower than the two steps it replaces.
        self._session = onnxruntime.InferenceSession(
            model, options, providers=[_PROVIDERS[device]], disabled_optimizers=["SkipLayerNormFusion"]
        )
        metadata = self._session.get_modelmeta().custom_metadata_map
        labels = json.loads(metadata["labels"])
        self._tags, self._deps = (np.array(labels[name], dtype=object) for name in ("tags", "deps"))
        self._roles: list[str] = labels["roles"][1:]
        tokenizer = Tokenizer.from_str(metadata["tokenizer"])
        tokenizer.no_padding()
        self._features = lru_cache(maxsize=100_000)(partial(word_features, tokenizer))

    def label(self, sentences: Iterable[list[str]]) -> list[Sentence]:
        labelled = [Sentence(tokens) for tokens in sentences]
        cuts = [_windows(sentence.tokens) for sentence in labelled]
        parts = [
            [sentence] if len(bounds) == 1 else [Sentence(sentence.tokens[start:end]) for start, end in bounds]
            for sentence, bounds in zip(labelled, cuts, strict=True)
        ]
        by_length = defaultdict(list)
        for part in chain.from_iterable(parts):
            by_length[len(part.tokens)].append(part)
        for length, group in by_length.items():
            size = _BATCH // (length + 1)
            for start in range(0, len(group), size):
                self._fill(group[start : start + size])
        for sentence, own in zip(labelled, parts, strict=True):
            if len(own) > 1:
                _join(sentence, own)
            describe_predicates(sentence)
        return labelled

    def _fill(self, batch: Sequence[Sentence]) -> None:
        tokens = chain.from_iterable(("[CLS]", *sentence.tokens) for sentence in batch)
        words = np.fromiter(chain.from_iterable(map(self._features, tokens)), np.int64).reshape(len(batch), -1, 3)
        tags, heads, deps, predicates, spans, chances = self._session.run(None, {"words": words})
        # The network counts a root at position 0.
        columns = (self._tags[tags[:, 1:]].tolist(), (heads[:, 1:] - 1).tolist(), self._deps[deps[:, 1:]].tolist())
        for sentence, *values in zip(batch, *columns, strict=True):
            sentence.xpos, sentence.heads, sentence.deps = values
        frames = [Frame(position - 1, "", []) for position in predicates[:, 1].tolist()]
        self._add_arguments(frames, spans, chances[:, 1:])
        for row, frame in zip(predicates[1:, 0].tolist(), frames[1:], strict=True):
            batch[row].frames.append(frame)

    def _add_arguments(self, frames: list[Frame], spans: NDArray[np.int64], chances: NDArray[np.float32]) -> None:
        """Take the surest arguments first: a frame has each numbered role once, and its spans never overlap."""
        order = np.argsort(-chances.max(1), kind="stable")
        order = order[spans[order, 1] > 0]
        choices = np.argsort(-chances[order], 1, kind="stable")[:, :2]
        plausible = chances[order, choices[:, 1]] > 0.05
        rows = zip((spans[order] - (0, 1, 1, 0)).tolist(), choices.tolist(), plausible.tolist(), strict=True)
        for (index, head, start, end), (best, second), has_second in rows:
            frame, label = frames[index], self._roles[best]
            for other in frame.args:
                if other.start <= head < other.end:
                    break
                if other.label == label and label in _ONCE_A_FRAME:
                    if not has_second:
                        break
                    label, has_second = self._roles[second], False
                    if label in _ONCE_A_FRAME and any(taken.label == label for taken in frame.args):
                        break
                if other.head < head:
                    start = max(start, other.end)
                else:
                    end = min(end, other.start)
            else:
                if head != frame.predicate:
                    frame.args.append(Argument(label, head, start, end))
        for frame in frames:
            frame.args.sort(key=lambda argument: argument.head)


def _windows(tokens: list[str]) -> list[tuple[int, int]]:
    return list(windows(tokens, 0, len(tokens), WINDOW if len(tokens) > LONGEST_WHOLE else LONGEST_WHOLE))


def _join(sentence: Sentence, parts: list[Sentence]) -> None:
    for part in parts:
        shift = len(sentence.xpos)
        sentence.xpos += part.xpos
        sentence.deps += part.deps
        sentence.heads += [head + shift if head >= 0 else -1 for head in part.heads]
        for frame in part.frames:
            moved = [Argument(arg.label, arg.head + shift, arg.start + shift, arg.end + shift) for arg in frame.args]
            sentence.frames.append(Frame(frame.predicate + shift, "", moved))


@cache
def shared_labeller(device: str) -> Labeller:
    """One labeller a process."""
    return Labeller(device)
