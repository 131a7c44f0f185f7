import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from afford import AffordError
from afford.weighting import paper
from afford.weighting.arrays import Sparse, unit_rows
from afford.weighting.neighbours import check_vectors_discriminate, nearest, nearest_by_roles, neighbours
from afford.weighting.ppmi import ppmi
from afford.weighting.reduction import truncated_svd
from afford.weighting.shrinkage import Shrinkage, lending_shares, shrink
from afford.weighting.vectors import shipped_vectors, train_fasttext
from tests import reference

RNG = st.integers(0, 2**32).map(np.random.default_rng)


def random_counts(rng, words=14, roles=12):
    counts = rng.integers(1, 60, (words, roles)) * (rng.random((words, roles)) < 0.3)
    counts[np.arange(words), rng.integers(roles, size=words)] += 1
    return counts


@given(RNG)
def test_ppmi_equals_the_formula(rng):
    counts, types = random_counts(rng), rng.integers(3, size=12)
    assert_allclose(ppmi(Sparse(counts), types).toarray(), reference.ppmi(counts.tolist(), types.tolist()), atol=1e-12)


@given(RNG)
def test_interpolation_equals_the_formula(rng):
    observed = rng.random(14) < 0.8
    weights = rng.integers(0, 14, (14, 12)) / 2 * (rng.random((14, 12)) < 0.5) * observed[:, None]  # with exact halves
    vectors = rng.standard_normal((14, 3)) * (rng.random((14, 1)) < 0.9)
    found = paper.interpolate(Sparse(weights), neighbours(vectors, paper.THRESHOLD), observed)
    assert found.toarray().tolist() == reference.interpolate(weights.tolist(), vectors.tolist(), observed.tolist())


@given(RNG)
def test_shrinkage_equals_the_formula_and_keeps_what_was_observed(rng):
    counts, settings = random_counts(rng), Shrinkage(inferred=3)
    cosines = nearest(rng.standard_normal((14, 3)), np.arange(14), np.zeros(14), 4, 0.3)
    found = shrink(Sparse(counts), lending_shares(cosines, counts.sum(axis=1), settings), settings).toarray()
    expected = np.array(reference.shrink(counts.tolist(), cosines.toarray().tolist(), settings))
    assert_allclose(np.sort(found), np.sort(expected), rtol=1e-4)  # sorted, because roles can tie for the last place
    assert_allclose(found[counts > 0], expected[counts > 0], rtol=1e-4)
    assert (found[counts > 0] > 0).all()


def test_neighbours_across_blocks():
    unit = unit_rows(np.random.default_rng(0).standard_normal((3300, 24)))
    cosines = unit @ unit.T
    clear = np.abs(cosines - 0.5) > 1e-5
    assert_allclose(neighbours(unit, 0.5).toarray()[clear], (cosines * (cosines > 0.5))[clear], atol=1e-5)


def test_nearest_stays_among_candidates_of_one_group():
    rng = np.random.default_rng(0)
    unit, groups, candidates = unit_rows(rng.standard_normal((700, 8))), rng.integers(2, size=700), np.arange(0, 700, 2)
    allowed = (groups[:, None] == groups) & (np.arange(700) % 2 == 0) & ~np.eye(700, dtype=bool)
    found = nearest(unit, candidates, groups, 5, 0.0).toarray()
    assert not found[~allowed].any()
    assert_allclose(np.sort(found)[:, -5:], np.sort(unit @ unit.T * allowed)[:, -5:], atol=1e-5)


def test_role_neighbours_have_exact_cosines():
    weights = random_counts(np.random.default_rng(0), 300, 100).astype(float)
    cosines = unit_rows(weights) @ unit_rows(weights).T - np.eye(300)
    found = nearest_by_roles(Sparse(weights), np.arange(300), 10).toarray()
    assert_allclose(np.sort(found)[:, -10:], np.sort(cosines)[:, -10:], atol=1e-5)
    assert_allclose(found[found > 0], cosines[found > 0], atol=1e-5)


def test_svd_keeps_cosines_when_the_rank_allows():
    weights = random_counts(np.random.default_rng(0), 50, 20).astype(float)
    reduced = truncated_svd(Sparse(weights))
    assert reduced.shape == (50, 300)
    assert_allclose(reduced @ reduced.T, unit_rows(weights) @ unit_rows(weights).T, atol=1e-4)


def test_shipped_vectors_know_related_words():
    tea, coffee, hammer, unknown = unit_rows(shipped_vectors().lookup(["tea", "Coffee", "hammer", "zzqx"]))
    assert tea @ coffee > 0.5 > tea @ hammer
    assert not unknown.any()


def test_fasttext_on_a_tiny_corpus_is_caught():
    rng = np.random.default_rng(0)
    sentences = [[f"word{number}" for number in rng.integers(30, size=12)] for _ in range(1500)]
    vectors = train_fasttext(sentences, 5)
    with pytest.raises(AffordError, match="too small"):
        check_vectors_discriminate(vectors.lookup(list(vectors.rows)), paper.THRESHOLD)
