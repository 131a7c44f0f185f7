import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from tests.support import AFFORD, EXAMPLES

QUESTIONS = [
    (["mesh", "shop", "tea", "--top", "3"], lambda kb: kb.mesh("shop", "tea", 3), "sell"),
    (
        ["mesh", "tea", "shop", "--roles", "ARG1", "ARG0"],
        lambda kb: kb.mesh("tea", "shop", roles=("ARG1", "ARG0")),
        "sell",
    ),
    (["mesh", "knife", "bread", "--any-role"], lambda kb: kb.mesh("knife", "bread", any_role=True), "cut|ARG1"),
    (["mesh", "shop", "tea", "--why"], lambda kb: kb.why("shop", "tea"), "lent by café"),
    (["roles", "knife", "--top", "0"], lambda kb: kb.roles("knife"), "with"),
    (["fillers", "cut with"], lambda kb: kb.fillers("cut with", 20), "knife"),
    (["similar", "tea"], lambda kb: kb.similar("tea"), "coffee"),
    (["compare", "tea", "bread"], lambda kb: kb.compare("tea", "bread"), "shared"),
    (["plausible", "shop", "sell", "tea"], lambda kb: kb.plausibility("shop", "sell", "tea"), "."),
    (["examples", "tea", "sell|ARG1"], lambda kb: kb.examples("tea", "sell|ARG1"), "O'Brien sells tea."),
    (
        ["cypher", "RETURN $a AS a, $b AS b", "--param", "a=null", "--param", "b:=2"],
        lambda kb: [{"a": "null", "b": 2}],
        "null",
    ),
    (["info"], lambda kb: kb.info(), "observations"),
]


@pytest.mark.parametrize(("arguments", "python", "shown"), QUESTIONS, ids=[" ".join(case[0]) for case in QUESTIONS])
def test_commands_print_what_python_returns(cli, kb, kb_path, server, arguments, python, shown):
    expected = json.loads(json.dumps(python(kb), default=asdict))
    for place in (("--kb", kb_path), ("--neo4j", server.bolt)):
        status, output, errors = cli(*arguments, *place, "--json")
        assert (status, json.loads(output), errors) == (0, expected, "")
    assert shown in cli(*arguments, "--kb", kb_path)[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["examples", "tea", "sell|ARG1"], "--kb DIR"),
        (["info", "--kb", "missing"], "is not a knowledge base"),
        (["info", "--neo4j", "nonsense"], "not a Neo4j address"),
        (["build", "--kb", "missing"], "is not a knowledge base"),
        (["build", "nothing.txt", "--kb", "kb"], "nothing.txt: no such file"),
        (["build", EXAMPLES, "--kb", "kb", "--workers", "0"], "at least one worker"),
        (["build", EXAMPLES, "--kb", "kb", "--min-count", "-1"], "minimum count"),
        (["build", EXAMPLES, "--kb", "kb", "--encoding", "klingon"], "not a known encoding"),
        (["build", EXAMPLES, "--kb", "kb", "--vectors", "nothing.vec"], "no such vector file"),
        (["label", "nothing.txt"], "no such file"),
    ],
)
def test_failures_are_one_line(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    status, output, errors = cli(*arguments)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors
    assert not list(tmp_path.iterdir())


def test_text_cannot_drive_the_terminal(cli, kb_path):
    assert "\\x1b[2J" in cli("cypher", "RETURN $a AS a", "--param", "a=\x1b[2J", "--kb", kb_path)[1]


def test_a_closed_pipe_is_quiet():
    with subprocess.Popen([*AFFORD, "label", EXAMPLES], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_asking_a_server_imports_no_array_library(server):
    script = (
        "import sys; from afford.cli import main; main(['mesh', 'shop', 'tea', '--neo4j', sys.argv[1]]);"
        "print({'numpy', 'pandas', 'pyarrow'} & set(sys.modules)); import pandas"
    )
    output = subprocess.check_output([sys.executable, "-c", script, server.bolt], text=True)
    assert "sell" in output
    assert output.endswith("set()\n")


def test_asking_imports_nothing_heavy(kb_path):
    script = (
        "import sys; from afford.cli import main; main(['mesh', 'Shops', 'tea', '--kb', sys.argv[1]]);"
        "print({'spacy', 'onnxruntime', 'scipy', 'pyarrow', 'neo4j', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, kb_path], text=True).endswith("set()\n")
