import gzip

import numpy as np
import pytest
import spacy
from gensim.models import FastText, KeyedVectors, fasttext
from numpy.testing import assert_allclose

import afford
from afford.ingest.formats.vectors import read_vectors
from tests.support import counts_of, write

WORDS = ["tea", ". . .", "a\u2009b", "null", "10"]
MATRIX = np.arange(15, dtype=np.float32).reshape(5, 3) / 4
LINES = "".join(f"{word} {' '.join(map(str, row))} \n" for word, row in zip(WORDS, MATRIX, strict=True))


def read(path):
    return read_vectors(str(path), lambda rank, word: True)


@pytest.mark.parametrize(
    "content", [LINES.encode(), f"5 3\n{LINES}".encode(), gzip.compress(LINES.replace("\n", "\r\n").encode())]
)
def test_text_vectors_with_spaces_in_words(tmp_path, content):
    words, matrix = read(write(tmp_path / "vectors", content))
    assert words == WORDS
    assert_allclose(matrix, MATRIX)


def test_binary_word2vec_fasttext_and_spacy(tmp_path):
    keyed = KeyedVectors(3)
    keyed.add_vectors(list("abcde"), MATRIX)
    keyed.save_word2vec_format(str(tmp_path / "word2vec.bin"), binary=True)
    assert_allclose(read(tmp_path / "word2vec.bin")[1], MATRIX)

    model = FastText([["tea", "cup"]] * 5, vector_size=4, bucket=50, min_count=1)
    fasttext.save_facebook_model(model, str(tmp_path / "fasttext.bin"))
    words, matrix = read(tmp_path / "fasttext.bin")
    assert_allclose(matrix[words.index("tea")], model.wv["tea"], atol=1e-6)

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.vocab.set_vector("tea", MATRIX[1])
    nlp.to_disk(tmp_path / "pipeline")
    words, matrix = read(tmp_path / "pipeline")
    assert (words, matrix.tolist()) == (["tea"], [MATRIX[1].tolist()])


@pytest.mark.parametrize(
    ("content", "cause"),
    [("a 1 2 3\nb 1 2\n", "line 2"), ("3 2\na 1 2\n", "truncated"), ("a 1 nan\n", "finite"), ("", "does not start")],
)
def test_bad_vectors_name_the_file(tmp_path, content, cause):
    with pytest.raises(afford.AffordError, match=f"bad.vec: .*{cause}"):
        read(write(tmp_path / "bad.vec", content))


TEXT = "The shop sells green tea. Cats eat fish. Dogs chase cars. Men cut wood. Girls read books. She downloaded files."
VECTORS = "tea 1 0 0\nmatcha 0.9 0.1 0\nshop 0 1 0\nfish 0 0 1\nlonely -1 0 0\n"


def test_the_papers_method_with_given_vectors(tmp_path):
    afford.build([TEXT], tmp_path / "kb", method="paper", min_count=1, vectors=write(tmp_path / "a.vec", VECTORS))
    assert {("the", "sell|ARG0"), ("green", "sell|ARG1"), ("cats", "eat|ARG0")} <= counts_of(tmp_path / "kb").keys()
    with afford.load(tmp_path / "kb") as kb:
        # Six ARG1 words are kept, two of them sold: ln(1 × 6 / (1 × 2)) rounds to 1.
        assert [(row.role, row.count, row.ppmi, row.weight) for row in kb.roles("tea")] == [
            ("sell|ARG1", 1, 1.098612, 1.0)
        ]
        assert [(row.predicate, row.score) for row in kb.mesh("shop", "matcha")] == [("sell", 1.0)]
        assert [row.weight for row in kb.roles("cats")] == [4.0]
        assert [lender.word for lender in kb.why("shop", "matcha")[0].second.lenders] == ["tea"]
        for lacking in (lambda: kb.fillers("download|ARG1"), lambda: kb.roles("lonely")):
            with pytest.raises(afford.UnknownWord):
                lacking()


@pytest.mark.parametrize("options", [{}, {"min_count": 1}, {"vectors": VECTORS}])
def test_the_papers_method_stops_on_a_small_corpus(tmp_path, options):
    options = {
        name: write(tmp_path / "a.vec", value) if name == "vectors" else value for name, value in options.items()
    }
    with pytest.raises(afford.AffordError, match="too small"):
        afford.build([TEXT], tmp_path / "kb", method="paper", **options)
    with pytest.raises(afford.AffordError):
        afford.load(tmp_path / "kb")
