"""Every expected failure. The command line prints these in one line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class AffordError(Exception):
    """A failure that the user can put right; the message says how."""


class BadInput(AffordError):
    """A file that cannot be read. Readers give the cause, and their caller adds the file's name."""


class UnknownWord(AffordError):
    """A word, verb or role that the knowledge base does not hold."""

    def __init__(self, word: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(word, suggestions)
        self.word = word
        self.suggestions = list(suggestions)

    def __str__(self) -> str:
        hint = f" Did you mean {', '.join(self.suggestions)}?" if self.suggestions else ""
        return f"{self.word[:100]!r} is not in this knowledge base.{hint}"


@contextmanager
def os_errors_explained(prefix: str = "") -> Iterator[None]:
    """A full disk or a missing permission is an expected failure."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise AffordError(f"{prefix}{error}") from error
