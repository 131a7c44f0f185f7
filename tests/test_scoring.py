"""Similarity, fit and plausibility: one at a time, in batches, and from CSV."""

import csv
import io
import json
import os
import random
import subprocess

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import afford
from afford import matrices
from afford.graph_schema import edge_array
from tests.support import AFFORD, tables_of, write

EVENTS = "subject,verb,object,note\nshop,sells,tea,=1+1\ntea,sells,shop,-1.5\nnull,sell,zzqx,NaN\nboat,sink,,\n"


@pytest.mark.parametrize("size", [20, 400], ids=["queries", "matrix"])
def test_a_batch_equals_single_calls(either, size):
    rng = random.Random(size)
    words = [row.word for row in either.words(60, kinds=("noun", "name", "pronoun"))]
    verbs = ["sells", "cut", "sink", "treat", "pull up"]
    roles = ["sell|ARG0", "drink|arg1", "cut with", "sell object"]
    for measure, single, columns in (
        ("similarity", either.similarity, (words, words)),
        ("fit", either.fit, (words, roles)),
        ("plausibility", either.plausibility, (words, verbs, [*words, None, None])),
    ):
        rows = [tuple(map(rng.choice, columns)) for _ in range(size)]
        scores = either.score(measure, rows)[measure].tolist()
        assert scores[:20] == pytest.approx([single(*row) for row in rows[:20]], rel=1e-4, abs=2e-5)
        assert len(set(scores)) > 10


def test_a_frame_keeps_its_index_and_columns_and_names_unknown_words(kb):
    frame = pd.DataFrame({"Word2 ": ["coffee", "zzqx", None], "word1": ["Tea", "qqzx", "tea"]}, index=[7, 7, 3])
    scored = kb.score("similarity", frame)
    assert scored.drop(columns=["similarity", "unknown"]).equals(frame)
    assert scored["unknown"].tolist() == ["", "qqzx, zzqx", "(empty)"]
    assert scored["similarity"].isna().tolist() == [False, True, True]
    assert len(kb.score("plausibility", [])) == 0


@pytest.mark.parametrize(
    ("measure", "rows", "message"),
    [
        ("beauty", [], "no measure"),
        ("similarity", ["tea", "coffee"], "tuple of"),
        ("plausibility", pd.DataFrame(columns=["subject", "verb", "obj"]), "needs columns named subject, verb, object"),
        ("fit", pd.DataFrame(columns=["word", "role", "fit"]), "already has"),
    ],
)
def test_a_wrong_table_is_refused(kb, measure, rows, message):
    with pytest.raises(afford.AffordError, match=message):
        kb.score(measure, rows)


@pytest.mark.parametrize(
    "content",
    [
        EVENTS.encode(),
        EVENTS.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        ("My events\n\n" + EVENTS.replace(",", "\t")).encode("utf-16"),
    ],
    ids=["clean", "excel", "titled utf-16"],
)
def test_csv_in_and_out(cli, kb, kb_path, tmp_path, content):
    path = write(tmp_path / "events.csv", content)
    _, output, _ = cli("score", "plausibility", path, "--kb", kb_path)
    rows = list(csv.DictReader(io.StringIO(output)))
    assert [row["note"] for row in rows] == ["'=1+1", "-1.5", "NaN", ""]
    assert [row["unknown"] for row in rows] == ["", "", "zzqx", ""]
    assert float(rows[0]["plausibility"]) == kb.plausibility("shop", "sell", "tea")
    records = json.loads(cli("score", "plausibility", path, "--kb", kb_path, "--json")[1])
    assert [records[2]["plausibility"], records[3]["plausibility"]] == [None, kb.plausibility("boat", "sink")]


def test_a_csv_without_a_header_is_refused(cli, kb_path, tmp_path):
    status, output, errors = cli("score", "fit", write(tmp_path / "a.csv", "tea,sell|ARG1\n"), "--kb", kb_path)
    assert (status, output) == (1, "")
    assert "a.csv: the table needs columns named word, role" in errors


def test_a_pair_with_no_edge_gets_an_estimate(either):
    filled = {row.role for row in either.roles("knife")}
    role = next(row.role for row in either.roles("doctor") if row.role not in filled)
    assert either.fit("doctor", role) > either.fit("knife", role) > 0 == either.fit("knife", role, estimate=False)


def test_scores_are_explained(either):
    alike = either.why_similar("tea", "coffee")
    assert alike.score == either.similarity("tea", "coffee") > either.similarity("tea", "knife")
    assert (alike.roles, alike.vectors) == tuple(
        either.similarity("tea", "coffee", by=by) for by in ("roles", "vectors")
    )
    assert "pour|ARG1" in alike.shared
    event = either.why_plausible("shop", "sells", "tea")
    assert event.score == either.plausibility("shop", "sells", "tea")
    assert (event.subject.role, event.object.role) == ("sell|ARG0", "sell|ARG1")
    assert event.object.edge.examples
    assert either.why_plausible("boat", "sink").object is None
    assert either.similar("tea", by="vectors")[0].word == "coffee"


def test_reasons_on_the_command_line(cli, kb_path):
    assert (
        "shop as sell|ARG0 (subject): count 2" in cli("plausible", "shop", "sell", "tea", "--why", "--kb", kb_path)[1]
    )
    assert "pour|ARG1" in cli("similar", "tea", "coffee", "--why", "--kb", kb_path)[1]
    assert 0 < json.loads(cli("similar", "tea", "coffee", "--json", "--kb", kb_path)[1]) < 1


def test_jargon_that_has_no_vector_gets_neighbours_and_their_roles(tmp_path):
    drinks = [f"The {who} {does} the {what}." for who in ("woman", "farmer") for what in ("tea", "coffee", "zorblat")
              for does in ("drank", "poured", "brewed")]  # fmt: skip
    tools = [f"The worker {does} the {what}." for what in ("knife", "axe") for does in ("sharpened", "swung")]
    afford.build(None, tmp_path, texts=[*drinks, *tools, "The child spilled the tea. The child spilled the coffee."])
    with afford.load(tmp_path) as kb:
        assert {row.word for row in kb.similar("zorblat", 2)} == {"tea", "coffee"}
        (spill,) = kb.why("child", "zorblat", verb="spill")
        assert (spill.second.count, {lender.word for lender in spill.second.lenders}) == (0, {"tea", "coffee"})
        assert kb.similarity("zorblat", "tea") == kb.similarity("zorblat", "tea", by="roles")


def test_a_matrix_is_the_same_from_the_edge_array_and_from_several_queries(kb, remote, monkeypatch):
    words = ["no such word", "nor", "this one", "at all", *(row.word for row in kb.words(25))]
    monkeypatch.setattr(matrices, "_A_QUERY", 4)
    ours, theirs = kb.matrix(words), remote.matrix(words)
    assert (ours.words, ours.roles) == (theirs.words, theirs.roles)
    assert (ours.weights != theirs.weights).nnz == (ours.counts != theirs.counts).nnz == 0 < ours.counts.nnz


@given(rows=st.integers(50, 3000))
@settings(max_examples=8)
def test_the_edge_array_holds_words_whose_edges_span_parts(kb_path, tmp_path_factory, rows):
    tables, path = tables_of(kb_path), tmp_path_factory.mktemp("array") / "edges"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(edge_array, "_A_PART", rows)
        edge_array.write(path, tables)
    assert path.read_bytes() == (tables.folder / "graph.edges").read_bytes()


def test_a_matrix_takes_one_word_and_refuses_what_is_not_text(either):
    assert either.matrix("tea").words == ["tea"]
    for bad in ([1], ["\ud800"]):
        with pytest.raises(afford.AffordError, match="must be text"):
            either.matrix(bad)


def test_csv_output_is_utf_8_in_any_locale(kb_path):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [*AFFORD, "score", "similarity", "--kb", kb_path]
    output = subprocess.check_output(command, input="word1,word2\ncafé,café\n".encode(), env=environment)
    assert output.decode().splitlines()[1] == "café,café,1.0,"


def test_a_formula_after_a_semicolon_stays_text(cli, kb_path, tmp_path):
    """A spreadsheet whose separator is the semicolon starts a cell there."""
    path = write(tmp_path / "a.csv", "word1,word2,note\ntea,tea,a;=1+1\n")
    assert cli("score", "similarity", path, "--kb", kb_path)[1].splitlines()[1] == "tea,tea,a;'=1+1,1.0,"
