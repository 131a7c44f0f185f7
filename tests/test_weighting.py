import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from afford import AffordError
from afford.graph_schema.vector_codes import decode, encode
from afford.weighting import paper
from afford.weighting.arrays import Sparse, unit_rows
from afford.weighting.neighbours import check_vectors_discriminate, nearest, nearest_by_roles, neighbours
from afford.weighting.ppmi import ppmi
from afford.weighting.prototypes import Prototypes
from afford.weighting.reduction import truncated_svd
from afford.weighting.settings import Shrinkage
from afford.weighting.shrinkage import lending_shares, shrink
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
    vectors, directions, favour = rng.standard_normal((14, 3)) / 4, rng.standard_normal((12, 3)) / 4, rng.random(12) + 1
    shares = lending_shares(cosines, counts.sum(axis=1), settings)
    found = shrink(Sparse(counts), shares, vectors, directions, np.full(14, 3), favour, settings).toarray()
    expected = reference.shrink(counts.tolist(), cosines.toarray().tolist(), vectors @ directions.T, favour, settings)
    assert_allclose(found, expected, rtol=1e-4)
    assert (found[counts > 0] > 0).all()


@given(RNG)
def test_prototypes_point_at_their_fillers_and_profiles_need_no_vector(rng):
    """Two families of words, each with roles of its own. The last word has no vector, and the first family's roles."""
    family, centres = np.arange(41) % 2, np.linalg.qr(rng.standard_normal((20, 2)))[0].T
    vectors = unit_rows(centres[family] + rng.standard_normal((41, 20)) / 10).astype(np.float32)
    vectors[-1] = 0
    counts = rng.integers(1, 9, (41, 10)) * (family[:, None] == np.arange(10) % 2)
    prototypes = Prototypes(Sparse(counts), vectors, np.ones(41, bool))
    assert ((vectors @ prototypes.directions(3).T > 0) == (counts > 0))[:-1].all()
    profiles = prototypes.profiles()
    assert ((profiles @ profiles[-1] > 0) == (family == 0)).all()


@given(RNG)
def test_vector_codes_keep_products(rng):
    vectors = (rng.standard_normal((5, 300)) * rng.random((5, 1))).astype(np.float32)
    for unit, expected in ((False, vectors), (True, unit_rows(vectors))):
        stored = encode(vectors, unit=unit)
        found = decode([dict(zip(stored, row, strict=True)) for row in zip(*stored.values(), strict=True)])
        assert_allclose(found @ found.T, expected @ expected.T, atol=0.004 * (expected**2).sum(axis=1).max())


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
