"""Put a knowledge base in Neo4j: `afford.neo4j.up`, `load`, `status` and `down`."""

from __future__ import annotations

import os
import secrets
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from afford.graph_schema import bolt_loading, contents, distribution, server
from afford.graph_schema.bolt import Neo4jGraph
from afford.graph_schema.homes import Server, servers
from afford.progress import Progress
from afford.starter import or_starter
from afford.store.errors import AffordError, os_errors_explained
from afford.store.manifest import read_manifest
from afford.store.places import Location
from afford.store.tables import Tables


@dataclass(frozen=True)
class Status:
    kb: str
    running: bool
    bolt: str
    browser: str
    user: str
    password: str
    home: str  # the server's data and logs


def up(
    kb: Location | None = None, *, bolt_port: int | None = None, http_port: int | None = None, progress: bool = False
) -> Status:
    """Start this knowledge base's own server, on the ports it last had or else on 7687 and 7474.

    The first time is a bulk import. Later builds are loaded as by `load`, so that what you added is kept.
    """
    root, stages = or_starter(kb, indexed=False).resolve(), Progress(progress)
    manifest = read_manifest(root)
    own = Server(manifest.kb, str(root), secrets.token_hex(12), 7687, 7474)
    with os_errors_explained("Could not start Neo4j: "):
        own.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(own.home / "lock"):
            own = next(iter(_servers(root)), own)
            ports = (
                own.bolt_port if bolt_port is None else bolt_port,
                own.http_port if http_port is None else http_port,
            )
            if ports != (own.bolt_port, own.http_port):
                server.stop(own)
            (own.bolt_port, own.http_port), own.folder = ports, str(root)
            if not own.process():
                server.check_ports(own)
                with stages.stage("fetching Neo4j (a few minutes, the first time)"):
                    distribution.neo4j_folder()
                    distribution.java()
                if not server.has_database(own):
                    own.save()
                    tables = Tables.of(root, manifest)
                    with stages.stage("importing"):
                        server.bulk_import(own, tables, manifest)
                with stages.stage("starting Neo4j"):
                    server.start(own)
            with stages.stage("indexing"):
                server.finish_import(own)
            load(root, own.uri, progress=progress)
    return _status(own)


def load(
    kb: Location | None = None,
    uri: str | None = None,
    *,
    prefix: str = "",
    replace: bool = False,
    progress: bool = False,
) -> bool:
    """Load over Bolt into the server at `uri` (or NEO4J_URI). Returns False if this build was already there."""
    if not (uri := uri or os.environ.get("NEO4J_URI")):
        raise AffordError("Name the server with --neo4j URI, or set NEO4J_URI.")
    root = or_starter(kb, indexed=False)
    manifest = read_manifest(root)
    tables = Tables.of(root, manifest)
    rows = contents.estimate_rows(tables, manifest)
    with closing(Neo4jGraph(uri)) as graph, Progress(progress).stage("loading", rows) as advance:
        return bolt_loading.load(graph, tables, manifest, prefix, replace, advance)


def status(kb: Location | None = None) -> list[Status]:
    """The servers that `up` has made: all of them, or one knowledge base's."""
    return [_status(own) for own in _servers(kb)]


def down(kb: Location | None = None) -> list[Status]:
    """Stop all our servers, or one knowledge base's, and return those that were running. Their data is kept."""
    return [_status(own) for own in _servers(kb) if server.stop(own)]


def _servers(kb: Location | None) -> list[Server]:
    wanted = None if kb is None else read_manifest(Path(kb).expanduser()).kb
    return [own for own in servers() if wanted in (None, own.kb)]


def _status(own: Server) -> Status:
    return Status(own.folder, own.process() is not None, own.uri, own.browser, "neo4j", own.password, str(own.home))
