import gzip
import json
import shutil

import pytest

import afford
from afford.graph_schema import embedded_loading
from afford.ingest import running
from afford.store.tables import Tables
from tests.support import EXAMPLES, counts_of, run, snapshot, tables_of, write, write_corpus

TEA, FISH, WOOD = "The shop sells tea.", "The cat eats fish.", "The man cuts wood."


@pytest.fixture
def labelled(monkeypatch):
    """The passages that reach the labeller in this process."""
    seen, call = [], running._call

    def recording(function, shard, *rest):
        seen.extend(passage.text for passage in shard)
        return call(function, shard, *rest)

    monkeypatch.setattr(running, "_call", recording)
    return seen


def words(kb):
    return {word for word, _ in counts_of(kb)}


def test_two_builds_equal_one_with_any_workers(tmp_path):
    first, second = write_corpus(tmp_path / "a.jsonl", 90, seed=1), write_corpus(tmp_path / "b.jsonl", 10, seed=2)
    afford.build([first, second], tmp_path / "once", workers=2)
    afford.build(first, tmp_path / "twice", workers=1)
    assert afford.build(second, tmp_path / "twice").new_documents == 10
    assert snapshot(tmp_path / "twice") == snapshot(tmp_path / "once")


def test_the_order_of_inputs_does_not_change_the_weights(tmp_path):
    files = sorted(EXAMPLES.glob("*.txt"))
    afford.build(files, tmp_path / "one")
    afford.build(files[::-1], tmp_path / "other")
    derived = ("counts", "words", "roles", "weights", "neighbours")
    assert snapshot(tmp_path / "one", derived) == snapshot(tmp_path / "other", derived)


def test_nothing_is_labelled_twice(tmp_path, labelled):
    kb, tea = tmp_path / "kb", write(tmp_path / "a.txt", TEA)
    afford.build([tea, tea, write(tmp_path / "copy.txt", f"\ufeff{TEA}\r\n")], kb)
    unchanged = tables_of(kb).folder
    afford.build(tea, kb)
    assert tables_of(kb).folder == unchanged
    afford.build([tea, write(tmp_path / "b.txt", FISH)], kb)
    afford.build([], kb, min_count=1, evidence=False)
    assert labelled == [TEA, FISH]
    assert counts_of(kb)["tea", "sell|ARG1"] == 1


def test_an_edited_file_replaces_itself_even_after_a_rename(tmp_path):
    kb, path = tmp_path / "kb", write(tmp_path / "a.txt", TEA)
    afford.build(path, kb)
    afford.build(write(path, FISH), kb)
    assert words(kb) == {"cat", "fish"}
    renamed = path.rename(tmp_path / "b.txt")
    assert afford.build(renamed, kb).triples == 2
    afford.build(write(renamed, WOOD), kb)
    assert words(kb) == {"man", "wood"}


def test_a_file_that_has_gone_is_still_counted(tmp_path):
    path = write(tmp_path / "in" / "a.txt", TEA)
    afford.build(path.parent, tmp_path / "in" / "kb")
    path.unlink()
    write(tmp_path / "in" / "b.txt", FISH)
    assert afford.build(path.parent, tmp_path / "in" / "kb").documents == 2


def test_remove_keeps_what_another_source_lists_and_no_trace_of_the_rest(tmp_path):
    kb = tmp_path / "kb"
    both = write(tmp_path / "old" / "both.jsonl", f"{json.dumps(TEA)}\n{json.dumps(FISH)}\n")
    tea = write(tmp_path / "older.txt", TEA)
    afford.build([both, tea], kb, texts=[WOOD])
    shutil.rmtree(both.parent)
    afford.remove([both.parent, "-"], kb)
    afford.build(tea, tmp_path / "fresh")
    assert snapshot(kb) == snapshot(tmp_path / "fresh")
    assert {path.parent for path in kb.rglob("*.parquet")} == {tables_of(kb).folder}
    for source, cause in ((both, "not a source"), (tea, "no documents")):
        with pytest.raises(afford.AffordError, match=cause):
            afford.remove(source, kb)


def test_standard_input_only_adds(tmp_path):
    for text in (TEA, json.dumps({"text": FISH}), TEA):
        result = run("build", "-", "--kb", tmp_path / "kb", "--json", stdin=text)
    assert json.loads(result.stdout)["documents"] == 2
    assert words(tmp_path / "kb") == {"shop", "tea", "cat", "fish"}


def test_strings_are_texts_unless_all_are_paths(tmp_path):
    secret = write(tmp_path / "secret", WOOD)
    afford.build((text for text in (str(secret), TEA)), tmp_path / "kb")
    assert words(tmp_path / "kb") == {"shop", "tea"}
    for inputs, cause in (
        (["my typo.txt"], "no such file"),
        ([secret, TEA], "path among texts"),
        ([TEA, 5], "not int"),
    ):
        with pytest.raises(afford.AffordError, match=cause):
            afford.build(inputs, tmp_path / "other")


def test_an_unreadable_file_is_named_and_costs_nothing_else(tmp_path, cli):
    kb, packed = tmp_path / "kb", tmp_path / "in" / "b.txt.gz"
    write(tmp_path / "in" / "a.txt", TEA)
    write(packed, gzip.compress(FISH.encode()))
    afford.build(tmp_path / "in", kb)
    write(packed, gzip.compress(WOOD.encode())[:-9])
    write(tmp_path / "in" / "c.txt", "The dog chased a ball.")
    status, _, errors = cli("build", tmp_path / "in", "--kb", kb)
    assert (status, errors.count("\n")) == (1, 1)
    assert "b.txt.gz: it is truncated" in errors
    assert words(kb) == {"shop", "tea", "cat", "fish", "dog", "ball"}
    afford.build(write(packed, gzip.compress(WOOD.encode())), kb)
    assert words(kb) == {"shop", "tea", "man", "wood", "dog", "ball"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "no prose"),
        ("a.txt", "Why not?", "No verb"),
        ("a.png", "x", "no file of a type"),
        ("a.jsonl", "{", "JSON"),
    ],
)
def test_bad_input_leaves_no_knowledge_base(tmp_path, cli, name, content, cause):
    write(tmp_path / "in" / name, content)
    status, output, errors = cli("build", tmp_path / "in", "--kb", tmp_path / "kb")
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert cause in errors
    assert not (tmp_path / "kb").exists()


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_someone_elses_folder_is_never_written(tmp_path, name):
    write(tmp_path / name, "{}")
    with pytest.raises(afford.AffordError, match="not"):
        afford.build([TEA], tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_another_labeller_is_refused_until_relabel(tmp_path, labelled):
    kb, copy = tmp_path / "kb", shutil.copytree(EXAMPLES, tmp_path / "in")
    afford.build(copy, kb)
    before, texts = snapshot(kb), list(labelled)
    shutil.rmtree(copy)
    write(kb / "manifest.json", json.dumps(json.loads((kb / "manifest.json").read_text()) | {"labeller": "older"}))
    with pytest.raises(afford.AffordError, match="--relabel"):
        afford.build([TEA], kb)
    afford.build([], kb, relabel=True)
    assert labelled == texts * 2
    assert snapshot(kb) == before
    assert afford.build([TEA], kb).new_documents == 1


def test_settings_stay_until_changed(tmp_path):
    kb = tmp_path / "kb"
    afford.build(EXAMPLES, kb, min_count=3, evidence=False)
    report = afford.build([TEA], kb)
    assert report.left_out["triples with a rare word or role"] > 100
    with afford.load(kb) as opened:
        assert opened.info().settings == {
            "method": "default",
            "vectors": "",
            "min_count": 3,
            "evidence": False,
            "resolve_pronouns": False,
        }
        assert opened.mesh("shop", "tea")[0].together is None
        with pytest.raises(afford.AffordError, match="no sentences"):
            opened.examples("tea", "sell|ARG1")
        afford.build([], kb, evidence=True)
        assert opened.examples("tea", "sell|ARG1")[0].sentence == TEA


def test_the_default_keeps_every_observed_edge(kb, kb_path):
    rows = kb.cypher(
        "MATCH (w:Word)-[f:FILLS]->(r:Role) WHERE f.count > 0 AND f.weight > 0 RETURN w.text, r.name, f.count"
    )
    assert {(row["w.text"], row["r.name"]): row["f.count"] for row in rows} == counts_of(kb_path)


def test_a_graph_copied_in_several_parts_is_whole(tmp_path, monkeypatch):
    parts = Tables.parts
    monkeypatch.setattr(Tables, "parts", lambda *given, rows=0, **named: parts(*given, rows=150, **named))
    monkeypatch.setattr(embedded_loading, "_ROWS_A_COPY", 2000)
    report = afford.build(EXAMPLES, tmp_path)
    with afford.load(tmp_path) as kb:
        rows = kb.cypher("MATCH (:Word)-[f:FILLS]->() RETURN count(f) AS edges, sum(f.count) AS triples")
        matrix = kb.matrix(row["w.text"] for row in kb.cypher("MATCH (w:Word) RETURN w.text"))
    assert (matrix.weights.nnz, matrix.counts.sum()) == (report.edges, report.triples)
    assert rows == [{"edges": report.edges, "triples": report.triples}]
    assert report.edges > 2000
