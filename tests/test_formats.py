"""Knowledge bases that earlier releases stored. Each in tests/data was built by the release that had its format."""

import os
import shutil
from pathlib import Path

import pytest

import afford
from tests.support import ROOT, counts_of


@pytest.fixture(params=["format-1", "format-2"])
def old(tmp_path, request):
    return shutil.copytree(ROOT / "tests" / "data" / request.param, tmp_path / "kb")


def test_it_answers_unchanged(old):
    before = {path: path.read_bytes() for path in old.rglob("*") if path.is_file()}
    with afford.load(old) as kb:
        (best,) = kb.why("shop", "tea", 1)
        assert (best.predicate, best.together, best.examples[0].sentence) == ("sell", 1, "The shop sells tea.")
        assert kb.similarity("tea", "coffee") > kb.similarity("tea", "woman")
        assert kb.plausibility("shop", "sell", "tea") > kb.plausibility("tea", "sell", "shop")
        assert kb.matrix(["tea"]).weights.max() == kb.roles("tea")[0].weight
        kb.export("csv", old.parent / "csv")
    assert {path: path.read_bytes() for path in before} == before


def test_it_is_extended_without_loss(old):
    before = counts_of(old)
    assert afford.build("The baker sells bread.", old).new_documents == 1
    assert counts_of(old) - before == {("baker", "sell|ARG0"): 1, ("bread", "sell|ARG1"): 1}
    assert not before - counts_of(old)


def test_it_answers_from_a_folder_that_cannot_be_written(old, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("AFFORD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(os, "access", lambda path, mode: old not in Path(path).parents)  # root may write anywhere
    before = set(old.rglob("*"))
    for _ in range(2):
        with afford.load(old) as kb:
            assert kb.mesh("shop", "tea")[0].predicate == "sell"
            assert kb.matrix(["tea"]).counts.sum() == 2
            assert afford.console.run(kb, "MATCH (word:Word {text: 'tea'}) RETURN word.count").rows == [[2]]
    assert set(old.rglob("*")) == before
    assert caplog.text.count("Remaking") == 1
    assert [folder.stat().st_mode & 0o077 for folder in tmp_path.glob("cache/graphs/*")] == [0]
