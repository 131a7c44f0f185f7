"""The labeller as a spaCy component: nlp.add_pipe("afford_srl")."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

from afford.ingest.labeller import shared_labeller
from afford.ingest.sentences import sentence_bounds
from afford.store.records import Argument, Frame

# Frames live in a span group, because DocBin always saves those, and saves extensions only when asked.
SPANS = "srl"


def frames(doc: Doc) -> list[Frame]:
    """With indexes into the document's tokens."""
    stored = doc.spans[SPANS].attrs["frames"] if SPANS in doc.spans else ()
    return [Frame(**frame | {"args": [Argument(**argument) for argument in frame["args"]]}) for frame in stored]


Doc.set_extension("frames", getter=frames, force=True)


class RoleLabeller:
    def __init__(self, device: str) -> None:
        self._device = device

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            sentences = [list(_sentences(doc)) for doc in batch]
            words = ([token.text for token in tokens] for own in sentences for tokens in own)
            labelled = iter(shared_labeller(self._device).label(words))
            for doc, own in zip(batch, sentences, strict=True):
                _store(doc, [_in_document(frame, tokens) for tokens in own for frame in next(labelled).frames])
                yield doc


def _sentences(doc: Doc) -> Iterator[list[Token]]:
    """The pipeline's own sentences if it sets them; never with whitespace tokens."""
    if doc.has_annotation("SENT_START"):
        yield from ([token for token in sentence if not token.is_space] for sentence in doc.sents)
        return
    paragraphs: list[list[Token]] = [[]]
    for token in doc:
        if not token.is_space:
            paragraphs[-1].append(token)
        elif token.text.count("\n") > 1:
            paragraphs.append([])
    for tokens in paragraphs:
        for start, end in sentence_bounds([token.text for token in tokens], [token.idx for token in tokens]):
            yield tokens[start:end]


def _in_document(frame: Frame, tokens: list[Token]) -> Frame:
    arguments = [
        Argument(arg.label, tokens[arg.head].i, tokens[arg.start].i, tokens[arg.end - 1].i + 1) for arg in frame.args
    ]
    return Frame(tokens[frame.predicate].i, frame.lemma, arguments, frame.negated)


def _store(doc: Doc, found: list[Frame]) -> None:
    spans = []
    for frame in found:
        spans.append(Span(doc, frame.predicate, frame.predicate + 1, "V"))
        spans += [Span(doc, argument.start, argument.end, argument.label) for argument in frame.args]
    doc.spans[SPANS] = SpanGroup(doc, name=SPANS, spans=spans, attrs={"frames": [asdict(frame) for frame in found]})


@Language.factory("afford_srl", default_config={"device": "cpu"}, assigns=["doc.spans", "doc._.frames"])
def make_component(nlp: Language, name: str, device: str) -> RoleLabeller:
    return RoleLabeller(device)
