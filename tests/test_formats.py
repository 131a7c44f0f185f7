"""Knowledge bases that earlier releases stored. Each in tests/data was built by the release that had its format."""

import shutil

import pytest

import afford
from tests.support import ROOT, counts_of


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(ROOT / "tests" / "data" / "format-1", tmp_path / "kb")


def test_format_1_answers_unchanged(old):
    before = {path: path.read_bytes() for path in old.rglob("*") if path.is_file()}
    with afford.load(old) as kb:
        (best,) = kb.why("shop", "tea", 1)
        assert (best.predicate, best.together, best.examples[0].sentence) == ("sell", 1, "The shop sells tea.")
        assert kb.similarity("tea", "coffee") > kb.similarity("tea", "woman")
        assert kb.plausibility("shop", "sell", "tea") > kb.plausibility("tea", "sell", "shop")
        kb.export("csv", old.parent / "csv")
    assert {path: path.read_bytes() for path in before} == before


def test_format_1_is_extended_without_loss(old):
    before = counts_of(old)
    assert afford.build("The baker sells bread.", old).new_documents == 1
    assert counts_of(old) - before == {("baker", "sell|ARG0"): 1, ("bread", "sell|ARG1"): 1}
    assert not before - counts_of(old)
