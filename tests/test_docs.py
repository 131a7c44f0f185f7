"""The examples in the docs run, and every command and option is documented."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import afford
from afford.cli.parser import make_parser
from tests.support import EXAMPLES, ROOT

PAGES = {path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(language):
    found = ((name, re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)) for name, text in PAGES.items())
    return [pytest.param(code, id=name) for name, codes in found for code in codes]


@pytest.mark.parametrize("code", blocks("sh"))
def test_shell_examples(code, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", code],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "Nothing found" not in result.stdout


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(code, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip("[]\n")


@pytest.mark.parametrize("code", blocks("cypher"))
def test_cypher_examples(code, kb, remote):
    assert kb.cypher(code) == remote.cypher(code) != []


def names(parser):
    for action in parser._actions:
        yield from (option for option in action.option_strings if option.startswith("--"))
        if isinstance(action.choices, dict) and not action.option_strings:
            for name, command in action.choices.items():
                yield name
                yield from names(command)


def test_everything_public_is_documented():
    docs = "".join(PAGES.values())
    methods = [f"`{name}(" for name in vars(afford.KnowledgeBase) if not name.startswith("_") and name != "close"]
    assert [name for name in {*names(make_parser()), *methods} - {"--version"} if name not in docs] == []


def test_links_lead_somewhere():
    for name, text in PAGES.items():
        folder = ROOT if name == "README.md" else ROOT / "docs"
        assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (folder / link).exists()] == []
