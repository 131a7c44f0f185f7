"""The questions that a knowledge base answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from afford import meshing, reasons, starter
from afford.asking import RECORDED, limit
from afford.connecting import Local, Remote
from afford.queries import contrast
from afford.queries.results import (
    Comparison,
    Example,
    ExplainedMesh,
    ExplainedPlausibility,
    ExplainedSimilarity,
    Filler,
    Info,
    Mesh,
    RoleOfVerb,
    RoleOfWord,
    Similar,
    Statement,
    WordCount,
)
from afford.store.errors import AffordError
from afford.store.manifest import read_manifest
from afford.store.places import Location

if TYPE_CHECKING:
    from pandas import DataFrame

    from afford.matrices import Matrix


def load(kb: Location | None = None, *, neo4j: str | None = None, prefix: str | None = None) -> KnowledgeBase:
    """Open the folder `kb`, or what is loaded on the server `neo4j` under a label `prefix`, or the starter graph."""
    if not neo4j:
        root = starter.or_starter(kb)
        return KnowledgeBase(Local(root), root)
    folder = None if kb is None else Path(kb).expanduser().absolute()
    return KnowledgeBase(Remote(neo4j, prefix, read_manifest(folder).kb if folder else None), folder)


class KnowledgeBase:
    """Made by `afford.load`. Safe to share between threads. `top=None` asks for every row."""

    def __init__(self, connection: Local | Remote, root: Path | None) -> None:
        self._connection, self._root = connection, root
        try:
            connection.asking()
        except AffordError:
            connection.close()
            raise

    def mesh(
        self,
        word1: str,
        word2: str,
        top: int | None = 10,
        *,
        roles: Sequence[str] | None = None,
        any_role: bool = False,
    ) -> list[Mesh]:
        """The verbs that could join two words: as ARG0 and ARG1, in the two `roles`, or in any."""
        ask = self._connection.asking()
        return meshing.mesh(ask, ask.word(word1), ask.word(word2), roles, any_role, top)

    def why(
        self,
        word1: str,
        word2: str,
        top: int | None = 10,
        *,
        roles: Sequence[str] | None = None,
        any_role: bool = False,
        verb: str | None = None,
    ) -> list[ExplainedMesh]:
        """`mesh`, with each side's numbers, the neighbours that lent an unobserved edge, and source sentences.

        With a `verb`, only its row, wherever it ranks.
        """
        ask = self._connection.asking()
        words = ask.word(word1), ask.word(word2)
        rows = meshing.mesh(ask, *words, roles, any_role, top if verb is None else None)
        lemma = None if verb is None else ask.verb(verb)[0]
        return meshing.explain(ask, *words, [row for row in rows if lemma in (None, row.predicate)])

    def roles(self, word: str, top: int | None = None, *, everything: bool = False) -> list[RoleOfWord]:
        """A word's roles by weight. `everything` adds ARGM-MOD, -DIS and -NEG."""
        ask = self._connection.asking()
        text = ask.word(word).text
        rows = ask.rows("roles", word=text, everything=bool(everything), top=limit(top))
        return [RoleOfWord(**row) for row in ask.worded(text, rows)]

    def fillers(self, role: str, top: int | None = None, *, everything: bool = False) -> list[Filler]:
        """The words that fill "sell|ARG1", "sell object" or "cut with". `everything` adds pronouns and numbers."""
        ask = self._connection.asking()
        names, preposition = ask.roles(role)
        question, options = ("fillers_after", {"preposition": preposition}) if preposition else ("fillers", {})
        rows = [
            Filler(**row)
            for name in names
            for row in ask.rows(question, role=name, everything=bool(everything), top=limit(top), **options)
        ]
        return sorted(rows, key=lambda row: -row.score)[:top]

    def similar(self, word: str, top: int | None = 10, *, by: str = "roles") -> list[Similar]:
        """Up to 20 words with the most similar "roles", or with the nearest word "vectors"."""
        if by not in ("roles", "vectors"):
            raise AffordError(f"Words are similar by roles or by vectors, not by {by!r}.")
        ask = self._connection.asking()
        text = ask.word(word).text
        if by == "vectors":
            from afford.scoring import nearest_vectors

            found = nearest_vectors(ask, text, min(20, limit(top)))
        else:
            found = [(row["word"], row["score"]) for row in ask.rows("similar", word=text, top=limit(top))]
        return [Similar(other, score, reasons.shared_roles(ask, text, other)) for other, score in found]

    def similarity(self, word1: str, word2: str, *, by: str = "both") -> float:
        """From 0 to 1: a blend of the cosines of two words' "roles" and of their word "vectors", or one of those."""
        from afford.scoring import similarities

        if by not in ("both", "roles", "vectors"):
            raise AffordError(f"Words are similar by roles, by vectors or by both, not by {by!r}.")
        ask = self._connection.asking()
        parts = similarities(ask, [(ask.word(word1).text, ask.word(word2).text)])
        return float(getattr(parts, "score" if by == "both" else by)[0])

    def why_similar(self, word1: str, word2: str) -> ExplainedSimilarity:
        """`similarity`, with its two parts and the shared roles that do most to explain it."""
        ask = self._connection.asking()
        return reasons.why_similar(ask, ask.word(word1).text, ask.word(word2).text)

    def compare(
        self,
        word1: str,
        word2: str | None = None,
        top: int | None = 10,
        *,
        against: KnowledgeBase | Location | None = None,
    ) -> list[Comparison]:
        """Shared and distinguishing roles: of two words, or of one word here and in another knowledge base."""
        if word2 is not None and against is None:
            ask = self._connection.asking()
            rows = ask.rows("compare", word1=ask.word(word1).text, word2=ask.word(word2).text)
            return contrast.between_words(((row["role"], row["first"], row["second"]) for row in rows), limit(top))
        if word2 is not None or against is None:
            raise AffordError("Compare a word either with a second word or against a second knowledge base.")
        if not isinstance(against, KnowledgeBase):
            with load(against) as other:
                return self.compare(word1, top=top, against=other)
        here, there = ({row.role: row.count for row in kb.roles(word1) if row.count} for kb in (self, against))
        return contrast.between_corpora(here, there, limit(top))

    def fit(self, word: str, role: str, *, estimate: bool = True) -> float:
        """The weight of a word in a role. With no edge, a small estimate from the word's typicality, or else 0."""
        from afford.scoring import role_fits

        ask = self._connection.asking()
        parts = role_fits(ask, [(ask.word(word).text, ask.roles(role))])
        return float((parts.score if estimate else parts.weight)[0])

    def plausibility(self, subject: str, verb: str, obj: str | None = None) -> float:
        """Higher is more plausible. With no object, it is the subject's fit."""
        from afford.scoring import plausibilities

        ask = self._connection.asking()
        return float(plausibilities(ask, [ask.event(subject, verb, obj)]).score[0])

    def why_plausible(self, subject: str, verb: str, obj: str | None = None) -> ExplainedPlausibility:
        """`plausibility`, with each participant's role, fit, typicality and edge."""
        ask = self._connection.asking()
        return reasons.why_plausible(ask, *ask.event(subject, verb, obj))

    def score(self, measure: str, rows: DataFrame | Iterable[Sequence[str | None]]) -> DataFrame:
        """The "similarity", "fit" or "plausibility" of many rows, in a new column. An `unknown` word gives NaN."""
        from afford.batches import score

        return score(self._connection.asking(), measure, rows)

    def examples(self, word: str, role: str, top: int | None = 10) -> list[Example]:
        """Source sentences in which a word fills a role, shortest first."""
        ask = self._connection.asking()
        if ask.about.get("starter"):
            raise AffordError("The starter graph has no sentences. Build from your own text, and pass --kb DIR.")
        if not ask.has_evidence:
            raise AffordError("This graph has no sentences. Add them with `afford build --kb DIR --evidence`.")
        names, preposition = ask.roles(role)
        rows = ask.rows("examples", word=ask.word(word).text, roles=names, preposition=preposition, top=limit(top))
        return [Example(**row) for row in rows]

    def verb(self, verb: str) -> list[RoleOfVerb]:
        """A verb's roles, commonest first."""
        return [RoleOfVerb(**row) for row in self._connection.asking().verb(verb)[1]]

    def words(self, top: int | None = 100, *, kinds: Sequence[str] = ("noun",)) -> list[WordCount]:
        """The commonest words of some kinds: noun, name, pronoun, number or other."""
        wanted = [kinds] if isinstance(kinds, str) else list(kinds)
        return [WordCount(**row) for row in self._connection.asking().rows("words", kinds=wanted, top=limit(top))]

    def matrix(self, words: Iterable[str]) -> Matrix:
        """The weights and counts of many words, spelt as the graph spells them, in one call."""
        from afford.matrices import matrix

        return matrix(self._connection.asking(), words)

    @contextmanager
    def recording(self) -> Iterator[list[Statement]]:
        """Collects the Cypher behind the questions that this thread asks inside the block."""
        statements: list[Statement] = []
        token = RECORDED.set(statements)
        try:
            yield statements
        finally:
            RECORDED.reset(token)

    def cypher(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run your own Cypher, which cannot change the graph. Each row is a dict."""
        return self._connection.asking().graph.run(query, parameters)

    def info(self) -> Info:
        about = self._connection.asking().about
        totals = about["totals"]
        settings = about["settings"] | {"min_count": totals["min_count"]}
        counts = {name: value for name, value in totals.items() if name != "min_count"}
        return Info(**counts, settings=settings, labeller=about["labeller"], build=about["build"])

    def sources(self) -> dict[str, int]:
        """The files that the knowledge base was built from, each with its number of documents."""
        from collections import Counter

        from afford.store.tables import Tables

        return dict(Counter(Tables.of(self._folder()).read("documents", ["source"])["source"].to_pylist()))

    def export(self, kind: str, target: Location, words: Sequence[str] = (), *, force: bool = False) -> None:
        """Write "npz", "svd", "concat", "csv", or "graphml" for the neighbourhood of `words`. See docs/export.md."""
        from afford.exporting import export

        export(self, self._folder, kind, Path(target).expanduser(), words, force)

    def word(self, word: str) -> str:
        """The graph's own spelling of a word, as every question reads it: "Shops" is "shop"."""
        return self._connection.asking().word(word).text

    def inferred(self, word: str) -> bool:
        """Whether only the word vectors know this word, so that all its weights were lent by its neighbours."""
        return not self._connection.asking().word(word).uses

    def _folder(self) -> Path:
        if self._root is None:
            raise AffordError("That needs the knowledge base's folder. Pass --kb DIR.")
        return self._root

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
