"""What the person who started the dashboard chose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    """The options of `afford dashboard`. See docs/dashboard.md."""

    builds: Path  # where visitors' own knowledge bases are kept
    kb: str | None = None
    neo4j: str | None = None
    prefix: str | None = None
    against: Sequence[str] = ()
    neo4j_browser: str | None = None
    host: str = "127.0.0.1"
    port: int | None = None
    allow_host: Sequence[str] = ()
    allow_build: bool = False
    allow_cypher: bool = False

    @property
    def private(self) -> bool:
        """Only this machine can visit. A host name means that a proxy brings others in."""
        try:
            loopback = ip_address(self.host).is_loopback
        except ValueError:
            loopback = self.host == "localhost"
        return loopback and not self.allow_host

    @property
    def build_on(self) -> bool:
        return self.private or self.allow_build

    @property
    def cypher_on(self) -> bool:
        return self.private or self.allow_cypher
