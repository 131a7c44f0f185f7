"""The questions that a knowledge base answers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from afford import meshing
from afford.asking import RECORDED, limit
from afford.connecting import Local, Remote
from afford.queries import contrast
from afford.queries.results import (
    Comparison,
    Example,
    ExplainedMesh,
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

if TYPE_CHECKING:
    from afford.matrices import Matrix

Location = str | os.PathLike[str]


def load(kb: Location | None = None, *, neo4j: str | None = None, prefix: str | None = None) -> KnowledgeBase:
    """Open the knowledge base in the folder `kb`, or the one loaded on the server `neo4j` under a label `prefix`."""
    root = None if kb is None else Path(kb).expanduser().absolute()
    if neo4j:
        return KnowledgeBase(Remote(neo4j, prefix, read_manifest(root).kb if root else None), root)
    if root is None:
        raise AffordError("Name a knowledge base with --kb DIR. To make one: afford build TEXT --kb DIR")
    return KnowledgeBase(Local(root), root)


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
    ) -> list[ExplainedMesh]:
        """`mesh`, with each side's numbers, the neighbours that lent an unobserved edge, and source sentences."""
        ask = self._connection.asking()
        words = ask.word(word1), ask.word(word2)
        return [meshing.explain(ask, *words, row) for row in meshing.mesh(ask, *words, roles, any_role, top)]

    def roles(self, word: str, top: int | None = None, *, everything: bool = False) -> list[RoleOfWord]:
        """A word's roles by weight. `everything` adds ARGM-MOD, -DIS and -NEG."""
        ask = self._connection.asking()
        rows = ask.edges("roles", ask.word(word).text, everything=bool(everything), top=limit(top))
        return [RoleOfWord(**row) for row in rows]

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
        rows = ask.rows("similar", word=text, basis=by, top=limit(top))
        for row in rows:
            row["shared"] = [link["role"] for link in ask.rows("shared_roles", word1=text, word2=row["word"], top=3)]
        return [Similar(**row) for row in rows]

    def similarity(self, word1: str, word2: str) -> float:
        """The cosine of two words' role vectors, from 0 to 1."""
        ask = self._connection.asking()
        (row,) = ask.rows("similarity", word1=ask.word(word1).text, word2=ask.word(word2).text)
        return min(1.0, float(row["score"]))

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

    def fit(self, word: str, role: str) -> float:
        """The weight of a word in a role, or 0."""
        ask = self._connection.asking()
        text = ask.word(word).text
        names, preposition = ask.roles(role)
        if preposition:
            seen = {row["role"] for row in ask.rows("prepositions", word=text) if row["preposition"] == preposition}
            names = [name for name in names if name in seen]
        return float(sum(row["weight"] for name in names for row in ask.rows("fit", word=text, role=name)))

    def plausibility(self, subject: str, verb: str, obj: str | None = None) -> float:
        """The subject's fit; with an object, the geometric mean of both fits. Higher is more plausible."""
        ask = self._connection.asking()
        lemma, _ = ask.verb(verb)
        (first,) = ask.rows("plausible", word=ask.word(subject).text, verb=lemma)
        if obj is None:
            return float(first["as_sole"])
        (second,) = ask.rows("plausible", word=ask.word(obj).text, verb=lemma)
        return float((first["as_subject"] * second["as_object"]) ** 0.5)

    def examples(self, word: str, role: str, top: int | None = 10) -> list[Example]:
        """Source sentences in which a word fills a role, shortest first."""
        ask = self._connection.asking()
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

        root = self._folder()
        return dict(
            Counter(Tables(read_manifest(root).tables(root)).read("documents", ["source"])["source"].to_pylist())
        )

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
