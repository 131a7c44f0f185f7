"""A connection to a Neo4j server, with its failures in plain words."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import neo4j
from neo4j import exceptions
from neo4j.graph import Entity, Path

from afford.graph_schema.homes import saved_password
from afford.graph_schema.schema import cypher_failed
from afford.store.errors import AffordError

if TYPE_CHECKING:
    import pyarrow as pa

# A retry that then succeeds is no news, and Python would print it unless the logger has a handler.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Neo4jGraph:
    """Credentials come from NEO4J_USERNAME and NEO4J_PASSWORD, except for a server that `afford neo4j up` started."""

    edge_array = None

    def __init__(self, uri: str) -> None:
        if "@" in uri:
            raise AffordError("Leave credentials out of the URI. Set NEO4J_USERNAME and NEO4J_PASSWORD instead.")
        self.uri, self.prefix = uri, ""
        user, password = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ.get("NEO4J_PASSWORD")
        self._database = os.environ.get("NEO4J_DATABASE") or None
        try:
            if own := saved_password(uri):
                user, password, self._database = "neo4j", own, "neo4j"
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(user, password) if password else None,
                connection_timeout=10,
                liveness_check_timeout=5,
                max_transaction_retry_time=60,
                initial_retry_delay=0.1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ValueError, exceptions.ConfigurationError) as error:
            raise AffordError(f"{uri} is not a Neo4j address such as bolt://localhost:7687 ({error})") from error

    @contextmanager
    def session(self, mode: str) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(database=self._database, default_access_mode=mode, fetch_size=10_000) as session:
                yield session
        except exceptions.AuthError as error:
            raise AffordError(f"{self.uri} refused the login. Set NEO4J_USERNAME and NEO4J_PASSWORD.") from error
        except exceptions.Neo4jError as error:
            raise cypher_failed(error.message) from error
        except (exceptions.DriverError, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise AffordError(f"Cannot reach Neo4j at {self.uri}. Is it running? ({cause})") from error
        except (ValueError, TypeError, OverflowError) as error:
            raise AffordError(f"Neo4j's driver refused the request: {error}") from error

    def run(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        with self.session(neo4j.READ_ACCESS) as session:
            result = session.run(query, parameters)
            names = result.keys()
            return [dict(zip(names, map(_plain, record), strict=True)) for record in result]

    look_up = run

    def table(self, query: str, parameters: dict[str, Any]) -> pa.Table:
        import pyarrow as pa

        return pa.Table.from_pylist(self.run(query, parameters))

    def close(self) -> None:
        self._driver.close()


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Entity):
        return {name: item for name, item in value.items() if name != "afford"}
    if isinstance(value, list | Path):
        return [_plain(item) for item in (value.nodes if isinstance(value, Path) else value)]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return value
