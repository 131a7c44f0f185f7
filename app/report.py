"""What a build did."""

from __future__ import annotations

from dataclasses import dataclass

from afford.store.errors import AffordError


@dataclass(frozen=True)
class Report:
    documents: int  # this and the next five describe the whole knowledge base
    sentences: int
    triples: int
    words: int
    roles: int
    edges: int
    new_documents: int
    left_out: dict[str, int]  # by reason
    failures: list[str]  # one line for each unreadable file
    seconds: dict[str, float]  # by stage


class PartialBuild(AffordError):
    """Some files could not be read. The knowledge base holds all the others."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return "\n".join(self.report.failures)
