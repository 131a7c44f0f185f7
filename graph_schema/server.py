"""Run a Neo4j server of our own for a knowledge base, on loopback only."""

from __future__ import annotations

import os
import shutil
import socket
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import neo4j
import psutil

from afford.graph_schema import distribution
from afford.graph_schema.admin_csv import AFTER_IMPORT, ARGUMENTS, write_csv
from afford.graph_schema.bolt import Neo4jGraph
from afford.graph_schema.homes import Server
from afford.store.errors import AffordError
from afford.store.manifest import Manifest
from afford.store.tables import Tables

BROWSER_FILES = Path(__file__).parent / "browser"
_OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
_STARTUP_SECONDS = 300


def check_ports(server: Server) -> None:
    if server.bolt_port == server.http_port:
        raise AffordError("--bolt-port and --http-port must differ.")
    for option, port in (("--bolt-port", server.bolt_port), ("--http-port", server.http_port)):
        if not 0 < port < 65536:
            raise AffordError(f"{option} must be from 1 to 65535, not {port}.")
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError as error:
            raise AffordError(
                f"Port {port} is in use or not allowed. Choose another with {option}, or stop what holds it "
                "(`afford neo4j status` lists afford's servers)."
            ) from error


def has_database(server: Server) -> bool:
    return (server.home / "imported").exists()


def _memory(share: float, most: int) -> str:
    return f"{min(most, int(psutil.virtual_memory().total * share) >> 20)}m"


def _configure(server: Server) -> None:
    # Browser allows guides and styles from localhost, but not from 127.0.0.1.
    settings = {
        "server.default_listen_address": "127.0.0.1",
        "server.bolt.listen_address": f":{server.bolt_port}",
        "server.bolt.advertised_address": f"localhost:{server.bolt_port}",
        "server.http.listen_address": f":{server.http_port}",
        "server.http.advertised_address": f"localhost:{server.http_port}",
        "server.memory.pagecache.size": _memory(0.15, 8192),
        "server.directories.import": "import",
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        # The default lets Browser load analytics, a news feed and fonts before it has read the setting above.
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; font-src 'self' data:; "
            "base-uri 'none'; object-src 'none'; frame-ancestors 'none'; "
            "connect-src 'self' ws://localhost:* ws://127.0.0.1:*"
        ),
        "db.transaction.timeout": "30m",
        "db.tx_log.rotation.retention_policy": "1 files",
        "db.tx_log.preallocate": "false",
        "browser.post_connect_cmd": f"style {server.browser}afford.grass; play {server.browser}afford.html",
    }
    for name in ("conf", "import", "web", "logs"):
        (server.home / name).mkdir(exist_ok=True)
    (server.home / "conf" / "neo4j.conf").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))


def _java(main: str, *options: str) -> list[str]:
    folder = distribution.neo4j_folder()
    classes = os.pathsep.join([str(folder), str(folder / "lib" / "*")])
    return [distribution.java(), *_OPENS, f"-Xmx{_memory(0.15, 4096)}", *options, "-cp", classes, main]


def _admin(server: Server, folder: Path, *arguments: str) -> None:
    result = subprocess.run(
        [*_java("org.neo4j.cli.AdminTool", "-XX:+UseParallelGC"), *arguments],
        cwd=folder,
        env=os.environ | {"NEO4J_HOME": str(server.home), "NEO4J_CONF": str(server.home / "conf")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        log = server.home / "logs" / "admin.log"
        log.write_text(result.stdout + result.stderr, encoding="utf-8")
        raise AffordError(f"Neo4j's admin tool failed. See {log}")


def bulk_import(server: Server, tables: Tables, manifest: Manifest) -> None:
    """Only ever into a database that has not yet been served."""
    _configure(server)
    staging = server.home / "staging"
    (server.home / "indexed").unlink(missing_ok=True)
    shutil.rmtree(server.home / "data", ignore_errors=True)
    try:
        write_csv(tables, manifest, staging)
        _admin(
            server,
            staging,
            "database",
            "import",
            "full",
            f"@{ARGUMENTS}",
            f"--max-off-heap-memory={_memory(0.2, 4096)}",
        )
        # From a file, so that the password is never in the list of processes.
        (staging / "password").write_text(server.password)
        _admin(server, staging, "dbms", "set-initial-password", "@password")
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    (server.home / "imported").touch()


def start(server: Server) -> None:
    _configure(server)
    shutil.copytree(BROWSER_FILES, distribution.neo4j_folder() / "browser", dirs_exist_ok=True)
    command = [
        *_java("org.neo4j.server.CommunityEntryPoint"),
        f"--home-dir={server.home}",
        f"--config-dir={server.home / 'conf'}",
    ]
    log = server.home / "logs" / "console.log"
    with log.open("wb") as output:
        process = psutil.Popen(
            [*command, "--console-mode"],
            cwd=server.home,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        server.pid = process.pid
        server.save()
        deadline = time.monotonic() + _STARTUP_SECONDS
        while b"Started." not in log.read_bytes():
            if process.poll() is not None or time.monotonic() > deadline:
                raise AffordError(f"Neo4j did not start. See {log}")
            time.sleep(0.1)
    except BaseException:
        stop(server)
        raise


def finish_import(server: Server) -> None:
    done = server.home / "indexed"
    if not done.exists():
        with closing(Neo4jGraph(server.uri)) as graph, graph.session(neo4j.WRITE_ACCESS) as session:
            for statement in AFTER_IMPORT:
                session.run(statement).consume()
        done.touch()


def stop(server: Server) -> bool:
    """False if it was not running."""
    process = server.process()
    if process is None:
        return False
    with suppress(psutil.NoSuchProcess):
        process.terminate()
    deadline = time.monotonic() + _STARTUP_SECONDS
    while server.process():
        if time.monotonic() > deadline:
            raise AffordError(f"Neo4j (process {server.pid}) is still shutting down. Try again shortly.")
        time.sleep(0.1)
    return True
