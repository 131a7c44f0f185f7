"""AllenNLP's semantic-role format, in and out: {words, verbs: [{verb, description, tags}]}."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from afford.ingest.imported import UNKNOWN_HEAD, imported_document
from afford.store.errors import BadInput
from afford.store.records import Argument, Document, Frame, Sentence

if TYPE_CHECKING:
    from afford.ingest.formats.stream import Stream


def to_document(record: dict[str, Any], place: str, stream: Stream) -> Document:
    words, verbs = record["words"], record["verbs"]
    if not _is_strings(words) or not isinstance(verbs, list):
        raise BadInput(f"{place}: AllenNLP's `words` and `verbs` must be lists")
    frames = []
    for verb in verbs:
        tags = verb.get("tags") if isinstance(verb, dict) else None
        if tags is None or not _is_strings(tags) or len(tags) != len(words):
            raise BadInput(f"{place}: each of AllenNLP's `verbs` needs one of `tags` for each word")
        if "B-V" in tags:
            frames.append(Frame(tags.index("B-V"), "", [span for span in spans(tags) if span.label != "V"]))
        else:
            stream.left_out["imported frames with no verb"] += 1
    return imported_document([Sentence(words, frames=frames)], stream.title)


def spans(tags: list[str]) -> list[Argument]:
    found: list[Argument] = []
    for index, tag in enumerate(tags):
        if tag.startswith("I-") and found and (found[-1].label, found[-1].end) == (tag[2:], index):
            found[-1].end += 1
        elif tag != "O":
            found.append(Argument(tag[2:], UNKNOWN_HEAD, index, index + 1))
    return found


def to_prediction(sentence: Sentence) -> dict[str, Any]:
    verbs = []
    for frame in sentence.frames:
        tags, shown = ["O"] * len(sentence.tokens), list(sentence.tokens)
        for span in (*frame.args, Argument("V", frame.predicate, frame.predicate, frame.predicate + 1)):
            tags[span.start : span.end] = [f"B-{span.label}", *[f"I-{span.label}"] * (span.end - span.start - 1)]
            shown[span.start] = f"[{span.label}: {shown[span.start]}"
            shown[span.end - 1] += "]"
        verbs.append({"verb": sentence.tokens[frame.predicate], "description": " ".join(shown), "tags": tags})
    return {"verbs": verbs, "words": sentence.tokens}


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
