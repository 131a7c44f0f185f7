import json
import random
from itertools import pairwise

import onnxruntime
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

import afford
from afford.ingest.labeller import shared_labeller
from afford.ingest.version import MODEL
from tests.support import EXAMPLES, counts_of, run, write, write_corpus

PROSE = "\n\n".join(path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.txt")))


def test_the_model_is_within_its_size():
    assert MODEL.stat().st_size <= 25_000_000


def test_labels_do_not_depend_on_the_batch():
    sentences = [sentence.tokens for sentence in afford.label(PROSE)]
    sentences += [random.Random(seed).sample(tokens, len(tokens)) for seed, tokens in enumerate(sentences)]  # near ties
    labeller = shared_labeller("cpu")
    alone = [labeller.label([tokens])[0] for tokens in sentences]
    assert labeller.label(sentences) == alone
    assert labeller.label(sentences[::-1] * 2)[: len(alone)] == alone[::-1]


@given(st.lists(st.sampled_from(PROSE.split()) | st.text(min_size=1, max_size=5), max_size=300))
def test_frames_are_well_formed(tokens):
    (sentence,) = shared_labeller("cpu").label([tokens])
    assert len(sentence.xpos) == len(sentence.heads) == len(sentence.deps) == len(tokens)
    for frame in sentence.frames:
        assert all(0 <= arg.start <= arg.head < arg.end <= len(tokens) for arg in frame.args)
        spans = sorted([(arg.start, arg.end) for arg in frame.args] + [(frame.predicate, frame.predicate + 1)])
        assert all(first[1] <= second[0] for first, second in pairwise(spans))
        numbered = [arg.label for arg in frame.args if arg.label[3:].isdigit()]
        assert len(numbered) == len(set(numbered))


def test_tokenized_input_keeps_its_lines_and_tokens():
    result = run("label", "--tokenized", stdin="The shop sells tea . It closes\n\nWhy not ?\n")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [row["tokens"] for row in rows] == ["The shop sells tea . It closes".split(), [], ["Why", "not", "?"]]
    assert rows[0]["frames"][0] == {
        "predicate": 2,
        "lemma": "sell",
        "negated": False,
        "args": [
            {"label": "ARG0", "head": 1, "start": 0, "end": 2},
            {"label": "ARG1", "head": 3, "start": 3, "end": 4},
        ],
    }


def test_workers_give_the_same_sentences_in_order(tmp_path, cli):
    corpus = write_corpus(tmp_path / "corpus.jsonl", 90)
    assert cli("label", corpus, "--workers", 2) == cli("label", corpus, "--workers", 1)


def test_allennlp_output_from_its_own_input(tmp_path, cli):
    lines = write(tmp_path / "in.jsonl", '{"sentence": "The shop sells tea."}\n{"sentence": "Why? Why not?"}\n')
    _, output, _ = cli("label", lines, "--format", "allennlp")
    assert [json.loads(line) for line in output.splitlines()] == [
        {
            "words": ["The", "shop", "sells", "tea", "."],
            "verbs": [
                {
                    "verb": "sells",
                    "description": "[ARG0: The shop] [V: sells] [ARG1: tea] .",
                    "tags": ["B-ARG0", "I-ARG0", "B-V", "B-ARG1", "O"],
                }
            ],
        },
        {"words": ["Why", "?", "Why", "not", "?"], "verbs": []},
    ]


def test_allennlp_output_builds_the_counts_of_its_text(tmp_path, cli):
    text = write(
        tmp_path / "a.txt", "The shop sells tea and coffee. The bread was cut by the baker. Cats never eat stones."
    )
    predictions = write(tmp_path / "a.jsonl", cli("label", text, "--format", "allennlp")[1])
    afford.build(text, tmp_path / "direct")
    afford.build(predictions, tmp_path / "imported")
    assert counts_of(tmp_path / "imported") == counts_of(tmp_path / "direct")


def test_the_spacy_component_pipes_and_survives_docbin():
    nlp = spacy.blank("en")
    nlp.add_pipe("afford_srl")
    docs = list(nlp.pipe(["It rained.\n\nThe  shop sells\ntea.", "", "Why not?"]))
    restored = list(DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(spacy.blank("en").vocab))
    for first, empty, verbless in (docs, restored):
        frame = first._.frames[-1]
        assert (frame.lemma, first[frame.predicate].text) == ("sell", "sells")
        assert {arg.label: first[arg.start : arg.end].text for arg in frame.args} == {
            "ARG0": "The  shop",
            "ARG1": "tea",
        }
        assert ("ARG1", "tea") in [(span.label_, span.text) for span in first.spans["srl"]]
        assert empty._.frames == verbless._.frames == []


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="this machine has CUDA")
def test_a_missing_device_is_an_error_not_a_fallback():
    with pytest.raises(afford.AffordError, match="onnxruntime-gpu"):
        afford.label("The shop sells tea.", device="cuda")
