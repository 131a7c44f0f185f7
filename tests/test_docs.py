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
from afford.starter import starter_folder
from tests.support import EXAMPLES, ROOT

RUNNABLE = re.compile(r"```(sh|python)\n(.*?)```", re.DOTALL)
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]}


def blocks(language):
    found = ((path.name, re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)) for path, text in PAGES.items())
    return [pytest.param(code, id=name) for name, codes in found for code in codes]


@pytest.mark.parametrize("page", [path for path in PAGES if RUNNABLE.search(PAGES[path])], ids=lambda path: path.name)
def test_a_pages_examples_run_in_order(page, tmp_path, request):
    for folder in (EXAMPLES, ROOT / "docs"):
        shutil.copytree(folder, tmp_path / folder.name)
    starter_folder()
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    if page.name == "engineer.md":
        server = request.getfixturevalue("server")
        environment |= {"NEO4J_URI": server.bolt, "NEO4J_USERNAME": server.user, "NEO4J_PASSWORD": server.password}
    for language, code in RUNNABLE.findall(PAGES[page]):
        command = ["bash", "-eo", "pipefail"] if language == "sh" else [sys.executable]
        result = subprocess.run([*command, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert (result.returncode, result.stderr) == (0, ""), code
        assert result.stdout.strip("[]0\n"), code
        assert not re.search("Nothing found|Empty DataFrame", result.stdout), code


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
    for path, text in PAGES.items():
        assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (path.parent / link).exists()] == []
