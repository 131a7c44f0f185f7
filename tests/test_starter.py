"""The starter graph as it is shipped. The first test to need it indexes it, in the cache."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pyarrow.parquet as pq
import pytest

import afford
from afford import starter
from afford.counts import frequent_counts
from afford.ingest.counting import tally
from afford.starter_packing import coarse, pack, unpack
from afford.store.manifest import Manifest, Settings
from afford.store.observations import observations
from afford.store.tables import LABELLED, Tables
from afford.weighing import by_shrinkage, similar_words
from afford.weighting.settings import Shrinkage
from afford.weighting.vectors import shipped_vectors
from tests.support import run, tables_of


@pytest.fixture(scope="module")
def shipped():
    with afford.load() as kb:
        yield kb


@pytest.mark.parametrize(
    ("first", "second", "verb"), [("shop", "tea", "sell"), ("doctor", "patient", "treat"), ("man", "cup", "drink")]
)
def test_the_papers_examples(shipped, first, second, verb):
    verbs = [row.predicate for row in shipped.mesh(first, second, 3)]
    assert verb in verbs
    assert not {"have", "make", "be"} & set(verbs)


def test_it_is_small_and_holds_no_sentences(shipped):
    files = list(starter.SHIPPED.iterdir())
    assert sum(path.stat().st_size for path in files) <= 45_000_000
    columns = [column for path in files if path.suffix == ".parquet" for column in pq.read_table(path).columns]
    assert (
        max(len(text) for column in columns if column.type == "string" for text in column.unique().to_pylist()) <= 100
    )
    with pytest.raises(afford.AffordError, match="starter graph has no sentences"):
        shipped.examples("tea", "drink|ARG1")


def test_a_word_that_only_the_vectors_know_is_answered_and_flagged(shipped):
    word = next(row.word for row in shipped.words(None) if not row.count)
    assert shipped.inferred(word)
    assert not shipped.inferred("tea")
    result = run("roles", word, "--json")
    assert {row["count"] for row in json.loads(result.stdout)} == {0}
    assert f"'{word}' was not seen in the corpus" in result.stderr


def test_every_inferred_edge_names_a_lender(shipped):
    sides = [side for row in shipped.why("monk", "teapot", 30, any_role=True) for side in (row.first, row.second)]
    assert {bool(side.lenders) for side in sides if not side.count} == {True}


def test_it_cannot_be_built_on():
    with pytest.raises(afford.AffordError, match="is the starter graph"):
        afford.build("The shop sells tea.", starter.starter_folder())


@pytest.fixture
def small_starter(kb_path, tmp_path, monkeypatch):
    """The examples, packed as the starter graph is, with a cache of its own."""
    counts = frequent_counts(tally(observations(tables_of(kb_path), "default"), Counter()), 1).with_words(["cocoa"])
    weighted = by_shrinkage(counts, shipped_vectors(), Shrinkage())
    weighted.weights = coarse(weighted.weights)
    (folder := tmp_path / "data").mkdir()
    pack(folder, weighted, similar_words(weighted))
    totals = unpack(folder, Tables(tmp_path)) | dict.fromkeys([*LABELLED, "observations", "min_count"], 1)
    Manifest("1", "2", "", Settings(evidence=False), totals, starter=True).write(folder)
    monkeypatch.setattr(starter, "SHIPPED", folder)
    monkeypatch.setenv("AFFORD_CACHE", str(tmp_path / "cache"))


def test_packing_keeps_counts_and_nearly_keeps_weights(small_starter, kb):
    with afford.load() as packed:
        for word in ("tea", "knife", "O'Brien"):
            ours, theirs = ({row.role: row for row in one.roles(word) if row.count} for one in (packed, kb))
            assert {role: (row.count, row.ppmi, row.usual) for role, row in ours.items()} == {
                role: (row.count, row.ppmi, row.usual) for role, row in theirs.items()
            }
            assert [ours[role].weight / theirs[role].weight for role in ours] == pytest.approx(
                [1] * len(ours), abs=0.022
            )
        assert packed.mesh("shop", "cocoa")[0].predicate == "sell"


def test_it_is_indexed_once_and_again_if_the_cache_is_cleaned(small_starter, capsys):
    with ThreadPoolExecutor(3) as pool:
        (root,) = set(pool.map(starter.or_starter, [None] * 3))
    assert "indexing the starter graph" in capsys.readouterr().err
    afford.load().close()
    assert not capsys.readouterr().err
    tables_of(root).path("weights").unlink()
    with afford.load() as kb:
        assert kb.mesh("shop", "tea")[0].predicate == "sell"
    assert tables_of(root).count("weights")


def test_loading_it_into_neo4j_leaves_the_embedded_graph_until_it_is_asked(small_starter, server, capsys):
    afford.neo4j.load(uri=server.bolt, prefix="Starter")
    with afford.load(neo4j=server.bolt, prefix="Starter") as remote:
        answer = remote.mesh("shop", "tea")
    folder = tables_of(starter.starter_folder(indexed=False)).folder
    assert not list(folder.glob("graph.*"))
    assert "indexing" not in capsys.readouterr().err
    (killed := folder / ".graph.lbug.1.partial").touch()
    with afford.load() as kb:
        assert kb.mesh("shop", "tea") == answer
    assert "indexing the starter graph" in capsys.readouterr().err
    assert not killed.exists()


def test_a_cache_that_cannot_be_written_names_the_remedy(small_starter, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(afford.AffordError, match="AFFORD_CACHE"):
        afford.load()


def test_role_cosines_agree_between_lists_queries_and_batches(shipped):
    rows = shipped.similar("violin")
    assert [shipped.similarity("violin", row.word, by="roles") for row in rows] == pytest.approx(
        [row.score for row in rows], abs=0.002
    )
    pairs = [("violin", row.word) for row in rows]
    batch = shipped.score("similarity", pairs * 30)["similarity"][:10].tolist()
    assert batch == pytest.approx([shipped.similarity(*pair) for pair in pairs], abs=2e-5)
