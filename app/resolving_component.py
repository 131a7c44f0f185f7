"""The focus network as a spaCy component: nlp.add_pipe("afford_pronouns")."""

from __future__ import annotations

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

from afford.resolving import make_model, resolve_with

# Span groups, because DocBin always saves those. The two run in step.
PRONOUNS, ANTECEDENTS = "pronouns", "antecedents"


def antecedent(token: Token) -> Span | None:
    spans = token.doc.spans
    place = spans[PRONOUNS].attrs["places"].get(str(token.i)) if PRONOUNS in spans else None
    return None if place is None else spans[ANTECEDENTS][place]


Token.set_extension("antecedent", getter=antecedent, force=True)


class PronounResolver:
    """Reads the document's text with afford's own tokens, so its answers are those of `afford.resolve`."""

    def __init__(self, kb: str | None, schemas: str | None) -> None:
        self._settings = kb, schemas
        self._model = make_model(kb, schemas)

    def __reduce__(self) -> tuple[type, tuple[str | None, str | None]]:
        """Each of `nlp.pipe`'s processes opens the graph for itself."""
        return PronounResolver, self._settings

    def __call__(self, doc: Doc) -> Doc:
        pronouns, antecedents = [], []
        for pronoun in resolve_with(self._model, doc.text):
            if found := pronoun.antecedent:
                spans = [doc.char_span(own.start, own.end, alignment_mode="expand") for own in (pronoun, found)]
                if spans[0] and spans[1]:
                    pronouns.append(spans[0])
                    antecedents.append(spans[1])
        places = {str(span.start): place for place, span in enumerate(pronouns)}
        doc.spans[PRONOUNS] = SpanGroup(doc, name=PRONOUNS, spans=pronouns, attrs={"places": places})
        doc.spans[ANTECEDENTS] = SpanGroup(doc, name=ANTECEDENTS, spans=antecedents)
        return doc


@Language.factory(
    "afford_pronouns", default_config={"kb": None, "schemas": None}, assigns=["doc.spans", "token._.antecedent"]
)
def make_component(nlp: Language, name: str, kb: str | None, schemas: str | None) -> PronounResolver:
    return PronounResolver(kb, schemas)
