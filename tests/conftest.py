import json
import os

import pytest
from hypothesis import settings

import afford
from afford.cli import main
from tests.support import EXAMPLES, free_ports, write

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """Never the user's servers or credentials."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AFFORD_HOME", str(tmp_path_factory.mktemp("home")))
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def kb_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp('it\'s [a] "kb"?')
    records = [
        {"title": "=1+1", "text": "=1+1 is what O'Brien writes on the <b>board</b>. O'Brien sells tea."},
        {"title": "null", "text": 'The function returns null. The program prints NaN, "true" and a \\ sign.'},
        {
            "title": "denials and ties",
            "text": "The shop never sells stones. The smugglers hoard the gems. The smugglers conceal the gems.",
        },
    ]
    odd = write(folder / "odd.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    afford.build([EXAMPLES, odd], folder / "kb")
    return folder / "kb"


@pytest.fixture(scope="session")
def kb(kb_path):
    with afford.load(kb_path) as opened:
        yield opened


@pytest.fixture(scope="session")
def server(kb_path, own_environment):
    """A real Neo4j, bulk-imported. If it cannot start, the tests that need it fail."""
    bolt, http = free_ports(2)
    try:
        yield afford.neo4j.up(kb_path, bolt_port=bolt, http_port=http)
    finally:
        afford.neo4j.down(kb_path)


@pytest.fixture(scope="session")
def remote(server):
    with afford.load(neo4j=server.bolt, prefix="") as opened:
        yield opened


@pytest.fixture(params=["kb", "remote"], ids=["embedded", "neo4j"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and returns its status, output and errors."""

    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return call
