"""The managed server, and loading over Bolt. Each load uses a label prefix of its own."""

import html
import itertools
import re
import shutil
import socket
import stat
from collections import Counter
from pathlib import Path
from urllib.request import urlopen

import psutil
import py2neo
import pytest

import afford
from afford import queries
from afford.graph_schema import bolt_batches, bolt_loading, distribution, homes, schema
from afford.graph_schema.contents import contents
from afford.store.manifest import read_manifest
from tests.support import EXAMPLES, free_ports, tables_of, write

PREFIXES = (f"T{number}" for number in itertools.count())
TEA, FISH = "The shop sells tea. The man cuts wood.", "The shop sells fish."


@pytest.fixture(scope="module")
def client(server):
    return py2neo.Graph(server.bolt, auth=(server.user, server.password))


@pytest.fixture
def prefix():
    return next(PREFIXES)


def everything(client, prefix):
    """Each of our nodes and edges, by value."""
    found = {}
    for node in schema.NODES:
        found[node.name] = client.run(
            f"MATCH (n:{prefix}{node.name}) RETURN properties(n) ORDER BY n.{node.key}"
        ).to_table()
    for edge in schema.RELATIONSHIPS:
        pattern = f"(a:{prefix}{edge.start.name})-[e:{edge.name}]->(b)"
        rows = client.run(f"MATCH {pattern} RETURN a.{edge.start.key}, b.{edge.end.key}, properties(e)").to_table()
        found[edge.name] = sorted((start, end, sorted(values.items())) for start, end, values in rows)
    return found


def differences(client, prefix):
    """From the bulk import, by name: pytest would take minutes to print a diff of the values."""
    ours, imported = everything(client, prefix), everything(client, "")
    return [name for name in imported if ours[name] != imported[name]]


def test_py2neo_runs_the_documented_mesh(client, kb):
    rows = client.run(queries.text("mesh"), word1="shop", word2="tea", arg1="ARG0", arg2="ARG1", top=10).data()
    assert [(row["predicate"], row["score"]) for row in rows] == [
        (row.predicate, row.score) for row in kb.mesh("shop", "tea")
    ]


def test_the_server_is_private(server, client, tmp_path):
    (own,) = [own for own in homes.servers() if own.uri == server.bolt]
    listening = [one.laddr.ip for one in own.process().net_connections() if one.status == psutil.CONN_LISTEN]
    assert len(listening) == 2
    assert all(address.endswith("127.0.0.1") for address in listening)
    assert stat.S_IMODE(Path(server.home).stat().st_mode) == 0o700
    settings = dict(iter(client.run("SHOW SETTINGS YIELD name, value").to_table()))
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"
    for url in (write(tmp_path / "a.csv", "a").as_uri(), f"{server.browser}afford.grass"):
        with pytest.raises(py2neo.errors.Neo4jError, match=r"blocked|allow_csv_import"):
            client.run("LOAD CSV FROM $url AS row RETURN row", url=url).data()


def test_browser_and_its_guide_are_served_and_the_examples_run(server, client, kb):
    def page(name):
        with urlopen(server.browser + name) as response:
            return response.read().decode()

    assert "Neo4j Browser" in page("")
    assert "node.Word" in page("afford.grass")
    results = [
        client.run(html.unescape(query)).data()
        for query in re.findall(r"runnable\">(.*?)</pre>", page("afford.html"), re.DOTALL)
    ]
    assert len(results) == 5
    assert all(results)
    assert [row["predicate"] for row in results[1]] == [row.predicate for row in kb.mesh("shop", "tea")]


def test_bolt_gives_the_bulk_imports_graph_and_a_second_load_changes_nothing(server, client, kb_path, prefix):
    assert afford.neo4j.load(kb_path, server.bolt, prefix=prefix)
    assert differences(client, prefix) == []
    assert not afford.neo4j.load(kb_path, server.bolt, prefix=prefix)
    assert afford.neo4j.up(kb_path) == server


def test_a_newer_build_keeps_what_the_user_added(server, client, tmp_path, prefix):
    kb, source = tmp_path / "kb", write(tmp_path / "a.txt", TEA)
    afford.build(source, kb)
    afford.neo4j.load(kb, server.bolt, prefix=prefix)
    client.run(
        f"MATCH (tea:{prefix}Word {{text: 'tea'}}), (shop:{prefix}Word {{text: 'shop'}}), "
        f"(man:{prefix}Word {{text: 'man'}}) "
        f"CREATE (:{prefix}Product)-[:NAMED]->(tea), (shop)-[:SIMILAR_TO {{mine: true}}]->(shop) "
        "SET shop.note = 'a', man.note = 'b'"
    )
    afford.build(write(source, FISH), kb)
    afford.neo4j.load(kb, server.bolt, prefix=prefix)
    kept = dict(iter(client.run(f"MATCH (w:{prefix}Word) RETURN w.text, w.note").to_table()))
    assert kept == {"shop": "a", "man": "b", "tea": None, "fish": None}
    assert client.evaluate(f"MATCH (:{prefix}Product)-[:NAMED]->(w) RETURN w.text") == "tea"
    assert client.evaluate(f"MATCH (:{prefix}Word)-[e {{mine: true}}]->() RETURN count(e)") == 1
    with afford.load(neo4j=server.bolt, prefix=prefix) as there, afford.load(kb) as here:
        assert there.why("shop", "fish") == here.why("shop", "fish")
        assert there.fillers("sell|ARG1") == here.fillers("sell|ARG1")
        with pytest.raises(afford.UnknownWord):
            there.roles("tea")


def test_the_users_labels_stop_a_load(server, client, kb_path, prefix):
    client.run(f"CREATE (:{prefix}Document {{id: 1}})")
    before = client.evaluate("MATCH (n) RETURN count(n)")
    with pytest.raises(afford.AffordError, match="--prefix"):
        afford.neo4j.load(kb_path, server.bolt, prefix=prefix, replace=True)
    assert client.evaluate("MATCH (n) RETURN count(n)") == before
    with pytest.raises(afford.AffordError, match="A label prefix is"):
        afford.neo4j.load(kb_path, server.bolt, prefix="A) DETACH DELETE (n")


def test_another_knowledge_base_needs_replace(server, client, tmp_path, prefix, cli, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", server.bolt)
    for name, text in (("one", TEA), ("two", FISH)):
        afford.build([text], tmp_path / name)
    assert cli("neo4j", "load", "--kb", tmp_path / "one", "--prefix", prefix)[0] == 0
    status, _, errors = cli("neo4j", "load", "--kb", tmp_path / "two", "--prefix", prefix)
    assert status == 1
    assert "--replace" in errors
    assert cli("neo4j", "load", "--kb", tmp_path / "two", "--prefix", prefix, "--replace")[0] == 0
    assert client.evaluate(f"MATCH (w:{prefix}Word) WITH w ORDER BY w.text RETURN collect(w.text)") == ["fish", "shop"]


def test_an_interrupted_load_is_not_served_and_resumes(server, client, kb_path, prefix, monkeypatch):
    add, calls = bolt_loading._Loader.add, itertools.count()

    def interrupted(*arguments):
        add(*arguments)
        if next(calls) in (2, 41):  # among the nodes, and among the edges
            raise KeyboardInterrupt

    monkeypatch.setattr(bolt_batches, "CHUNK", 1000)
    monkeypatch.setattr(bolt_loading._Loader, "add", interrupted)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            afford.neo4j.load(kb_path, server.bolt, prefix=prefix)
        with pytest.raises(afford.AffordError, match="not complete"):
            afford.load(neo4j=server.bolt, prefix=prefix)
    afford.neo4j.load(kb_path, server.bolt, prefix=prefix)
    assert differences(client, prefix) == []
    assert not client.evaluate("MATCH (writer:AffordWriter) RETURN count(writer)")


def test_the_batches_of_a_round_share_no_node_and_miss_no_row(kb_path, monkeypatch):
    monkeypatch.setattr(bolt_batches, "CHUNK", 700)
    tables, manifest, rows = tables_of(kb_path), read_manifest(kb_path), Counter()
    for element, batches in bolt_batches.rounds(tables, manifest):
        rows[element.name] += sum(map(len, batches))
        if isinstance(element, schema.Relationship):
            ends = {"start": element.start.name, "end": element.end.name}
            one, other = ({(ends[end], key) for end in ends for key in batch[end].to_pylist()} for batch in batches)
            assert one.isdisjoint(other)
    assert rows == Counter({element.name: sum(map(len, parts)) for element, parts in contents(tables, manifest)})


def test_credentials_come_from_the_environment(server, monkeypatch, tmp_path):
    monkeypatch.setenv("AFFORD_HOME", str(tmp_path))
    for password in ("", "wrong-password"):
        monkeypatch.setenv("NEO4J_PASSWORD", password)
        with pytest.raises(afford.AffordError, match="NEO4J_PASSWORD"):
            afford.load(neo4j=server.bolt)
    monkeypatch.setenv("NEO4J_PASSWORD", server.password)
    with afford.load(neo4j=server.bolt) as kb:
        assert kb.info().documents == 6


def test_down_and_up_again_keeps_the_users_data(tmp_path, cli):
    kb, (bolt, http) = tmp_path / "kb", free_ports(2)
    afford.build(EXAMPLES, kb)
    with socket.create_server(("127.0.0.1", bolt)), pytest.raises(afford.AffordError, match="--bolt-port"):
        afford.neo4j.up(kb, bolt_port=bolt, http_port=http)
    try:
        own = afford.neo4j.up(kb, bolt_port=bolt, http_port=http)
        py2neo.Graph(own.bolt, auth=(own.user, own.password)).run("CREATE (:Mine)")
        with afford.load(neo4j=own.bolt) as there:
            assert cli("neo4j", "down", "--kb", kb)[0] == 0
            assert [status.running for status in afford.neo4j.status(kb)] == [False]
            with pytest.raises(afford.AffordError, match="Is it running"):
                there.info()
            afford.build([FISH], kb)
            assert afford.neo4j.up(kb) == own
            assert there.info().documents == 4
            assert there.cypher("MATCH (n:Mine) RETURN count(n) AS n") == [{"n": 1}]
    finally:
        afford.neo4j.down(kb)


def test_a_failed_download_names_the_remedy_and_is_not_cached(tmp_path, monkeypatch):
    import jgo

    def offline(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setenv("AFFORD_CACHE", str(tmp_path))
    monkeypatch.setattr(jgo, "build", offline)
    for _ in range(2):
        with pytest.raises(afford.AffordError, match=r"Could not download Neo4j.*Check your network"):
            distribution.neo4j_folder()


def test_an_unsuitable_java_is_passed_over(tmp_path, monkeypatch):
    old = write(tmp_path / "bin" / "java", "#!/bin/sh\necho 'openjdk version \"11.0.2\"' >&2\n")
    old.chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert shutil.which("java", path=old.parent)
    assert distribution._major_version(distribution.java()) in ("17", "21")
