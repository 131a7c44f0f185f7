"""Where the servers that afford starts keep their files, and what is known of each."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
import psutil

from afford.store.files import write_atomically


def servers_folder() -> Path:
    """Not in the cache: users may add data of their own to these databases."""
    return Path(os.environ.get("AFFORD_HOME") or platformdirs.user_data_dir("afford")).absolute() / "neo4j"


@dataclass
class Server:
    kb: str
    folder: str  # of the knowledge base
    password: str
    bolt_port: int
    http_port: int
    pid: int = 0

    @property
    def home(self) -> Path:
        return servers_folder() / self.kb

    @property
    def uri(self) -> str:
        return f"bolt://localhost:{self.bolt_port}"

    @property
    def browser(self) -> str:
        return f"http://localhost:{self.http_port}/browser/"

    def process(self) -> psutil.Process | None:
        """Process ids are reused, so the command line must name this server's home."""
        try:
            process = psutil.Process(self.pid)
            return process if self.pid and any(self.kb in part for part in process.cmdline()) else None
        except psutil.Error:
            return None

    def save(self) -> None:
        write_atomically(self.home / "server.json", json.dumps(asdict(self)).encode())


def servers() -> list[Server]:
    return [Server(**json.loads(path.read_bytes())) for path in sorted(servers_folder().glob("*/server.json"))]


def saved_password(uri: str) -> str | None:
    address = urlsplit(uri)
    if address.hostname not in ("localhost", "127.0.0.1"):
        return None
    port = address.port or 7687
    return next((server.password for server in servers() if server.bolt_port == port and server.process()), None)
