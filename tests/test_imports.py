"""Imports point one way."""

import ast

from tests.support import ROOT

LAYERS = ["store", "queries", "ingest", "weighting", "graph_schema", "anaphora", "app", "dashboard"]


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                top, part, *_ = f"{package}{alias.name}.".split(".")
                if top == "afford":
                    yield part if part in LAYERS else "app"


def test_only_the_command_that_starts_the_dashboard_imports_from_above():
    upward = {
        (path.relative_to(ROOT).as_posix(), layer)
        for place, own in enumerate(LAYERS)
        for path in (ROOT / own).rglob("*.py")
        for layer in imported_layers(path)
        if LAYERS.index(layer) > place
    }
    assert upward == {("app/cli/dashboard.py", "dashboard")}
