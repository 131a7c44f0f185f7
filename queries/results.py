"""The rows that questions return. `--json` prints the same fields."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Mesh:
    predicate: str
    score: float  # the product of the two weights
    together: int | None  # frames that hold both words in these roles; None without the evidence layer
    role1: str
    role2: str


@dataclass(frozen=True)
class RoleOfWord:
    role: str
    count: int
    ppmi: float
    weight: float
    usual: str  # subject, object or a preposition; empty for a bare modifier
    resolved: int = field(default=0, kw_only=True)  # the part of the count that was pronouns


@dataclass(frozen=True)
class RoleOfVerb:
    role: str
    arg: str
    usual: str
    count: int
    subject_share: float  # of the verb's subjects when it has an object
    sole_share: float  # of its subjects when it has none
    object_share: float


@dataclass(frozen=True)
class WordCount:
    word: str
    kind: str
    count: int


@dataclass(frozen=True)
class Statement:
    """A catalogue query as it was run."""

    name: str
    cypher: str
    parameters: dict[str, object]


@dataclass(frozen=True)
class Filler:
    word: str
    count: int
    ppmi: float
    weight: float
    role: str
    score: float  # the weight times the word's frequency


@dataclass(frozen=True)
class Example:
    sentence: str
    title: str
    source: str


@dataclass(frozen=True)
class Lender:
    word: str
    cosine: float
    count: int  # in the role that it lent


@dataclass(frozen=True)
class Side(RoleOfWord):
    """One word's half of a mesh."""

    word: str
    lenders: list[Lender]  # of an edge that was never observed
    examples: list[Example]


@dataclass(frozen=True)
class ExplainedMesh(Mesh):
    first: Side
    second: Side
    examples: list[Example]  # with both words


@dataclass(frozen=True)
class Similar:
    word: str
    score: float
    shared: list[str]  # the roles that do most to explain the score


@dataclass(frozen=True)
class ExplainedSimilarity:
    score: float
    roles: float  # the cosine of their role vectors
    vectors: float | None  # of their word vectors, if both have one
    shared: list[str]


@dataclass(frozen=True)
class Participant:
    word: str
    role: str | None  # the verb's usual role for its position, if it was ever seen with one
    fit: float
    typicality: float  # its likeness to the role's other fillers
    edge: Side | None  # none if the fit is an estimate


@dataclass(frozen=True)
class ExplainedPlausibility:
    score: float
    subject: Participant
    object: Participant | None
    relatedness: float | None  # the cosine of their word vectors


@dataclass(frozen=True)
class Comparison:
    group: str  # "shared", or the side that the role sets apart: "first" or "second"
    role: str
    first: float  # weights between words; counts between corpora
    second: float
    score: float


@dataclass(frozen=True)
class Info:
    documents: int
    sentences: int
    frames: int
    words: int
    roles: int
    edges: int
    observations: int
    settings: dict[str, object]
    labeller: str
    build: str
