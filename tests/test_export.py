import csv

import networkx
import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import sparse

import afford


def test_npz_holds_the_weights_with_labels(kb, tmp_path):
    kb.export("npz", tmp_path / "a.npz")
    matrix, labels = sparse.load_npz(tmp_path / "a.npz"), np.load(tmp_path / "a.npz")
    word, role = list(labels["words"]).index("tea"), list(labels["roles"]).index("sell|ARG1")
    assert matrix[word, role] == pytest.approx(kb.fit("tea", "sell|ARG1"))
    assert matrix.nnz == kb.info().edges


@pytest.mark.parametrize(("kind", "name", "size"), [("svd", "a.txt", 300), ("concat", "a.bin", 600)])
def test_gensim_loads_the_vectors(kb, tmp_path, kind, name, size):
    kb.export(kind, tmp_path / name)
    vectors = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith(".bin"))
    assert vectors.vector_size == size
    assert "coffee" in dict(vectors.most_similar("tea", topn=3))
    roles = KeyedVectors.cosine_similarities(vectors["tea"][:300], vectors["bread"][None, :300])[0]
    assert roles == pytest.approx(kb.similarity("tea", "bread", by="roles"), abs=0.01)


def test_no_csv_cell_is_a_formula(kb, tmp_path):
    """`neo4j up` imports these same files, so test_queries shows that the text comes back whole."""
    kb.export("csv", tmp_path)
    cells = [
        cell for path in tmp_path.glob("*.csv") for row in csv.reader(path.read_text().splitlines()) for cell in row
    ]
    assert " =1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_graphml_joins_the_words_at_their_predicates(either, tmp_path):
    either.export("graphml", tmp_path / "a.graphml", ["shops", "tea"])
    graph = networkx.read_graphml(tmp_path / "a.graphml")
    assert graph.edges["Word:tea", "Role:sell|ARG1"]["weight"] == either.fit("tea", "sell|ARG1")
    assert networkx.has_path(graph, "Word:shop", "Predicate:sell")


def test_nothing_is_overwritten_unasked(kb, tmp_path):
    (tmp_path / "mine").write_text("mine")
    for kind, target in (("npz", tmp_path / "mine"), ("csv", tmp_path)):
        with pytest.raises(afford.AffordError, match="--force"):
            kb.export(kind, target)
    with pytest.raises(afford.AffordError, match="Could not write"):
        kb.export("npz", tmp_path / "missing" / "a.npz")
    assert (tmp_path / "mine").read_text() == "mine"
