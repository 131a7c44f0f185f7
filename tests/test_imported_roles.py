import json

import pytest

import afford
from tests.support import counts_of, write

WORDS = ["The", "old", "shop", "sells", "tea", "."]
PARSE = ["DET DT 3 det", "ADJ JJ 3 amod", "NOUN NN 4 nsubj", "VERB VBZ 0 root", "NOUN NN 4 obj", "PUNCT . 4 punct"]
# Labels that our model would never choose, to show whose roles are used.
EXPECTED = {("shop", "sell|ARG4"): 1, ("tea", "sell|ARGM-LOC"): 1}


def conllu(column):
    lines = ["# sent_id = 1"]
    for index, (word, parse, cell) in enumerate(zip(WORDS, PARSE, column, strict=True), 1):
        upos, xpos, head, dep = parse.split()
        extra = ["sell.01" if word == "sells" else "_", cell] if cell else []
        lines.append("\t".join([str(index), word, "_", upos, xpos, "_", head, dep, "_", "_", *extra]))
    return "\n".join(lines) + "\n\n"


def test_allennlp_with_empty_and_verbless_frames(tmp_path):
    tags = ["B-ARG4", "I-ARG4", "I-ARG4", "B-V", "B-ARGM-LOC", "O"]
    records = [
        {"words": WORDS, "verbs": [{"tags": tags}, {"tags": ["B-ARG0", *"OOOOO"]}]},
        {"words": ["Cats", "eat", "fish"], "verbs": []},
    ]
    report = afford.build(write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records))), tmp_path / "kb")
    assert counts_of(tmp_path / "kb") == EXPECTED
    assert report.left_out == {"imported frames with no verb": 1, "sentences with no verb": 1}
    afford.build([], tmp_path / "kb", relabel=True)
    assert counts_of(tmp_path / "kb") == EXPECTED


@pytest.mark.parametrize("column", ["_ _ ARG4 V ARGM-LOC _", "_ _ A4 _ AM-LOC _", "(ARG4* * *) (V*) (ARGM-LOC*) *"])
def test_conllu_with_heads_or_spans(tmp_path, column):
    afford.build(write(tmp_path / "a.conllu", conllu(column.split())), tmp_path / "kb")
    assert counts_of(tmp_path / "kb") == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.conllu", conllu([""] * 6), "no PropBank columns"),
        ("a.conllu", "# newdoc id = one\n" + conllu([""] * 6), "no PropBank columns"),
        ("a.jsonl", json.dumps({"words": WORDS, "verbs": [{"tags": ["B-V"]}]}), "line 1: .* for each word"),
    ],
)
def test_malformed_roles_are_refused(tmp_path, name, content, cause):
    with pytest.raises(afford.AffordError, match=cause):
        afford.build(write(tmp_path / name, content), tmp_path / "kb")
