"""Place words on a plane so that those with similar roles lie together: t-SNE (van der Maaten and Hinton, 2008)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, spatial

Points = NDArray[np.float32]
_NEIGHBOURS, _STEPS, _SAMPLE, _BLOCK = 12, 400, 160, 2048


def project(weights: Any) -> Points:
    """One point in the unit square for each row of the sparse array `weights`; the same points every time."""
    count = weights.shape[0]
    random = np.random.default_rng(0)
    points = random.normal(0, 0.01, (count, 2)).astype(np.float32)
    if count > 2:
        ties = _ties(weights)
        velocity = np.zeros_like(points)
        for step in range(_STEPS):
            # Strong ties first, so that groups form before they spread; all words at the end, so that they settle.
            pull = _attraction(points, ties) * (8 if step < _STEPS // 4 else 1)
            others = points if step >= _STEPS - 10 else random.permutation(points)[:_SAMPLE]
            velocity = 0.8 * velocity + np.float32(count / 8) * (_repulsion(points, others) - pull)
            points += velocity
    return _in_unit_square(_spread(_in_unit_square(points)))


def _in_unit_square(points: Points) -> Points:
    points -= points.min(axis=0)
    points /= np.maximum(points.max(axis=0), np.float32(1e-9))
    return points


def _spread(points: Points) -> Points:
    """t-SNE puts near-synonyms on one spot, where only one could be labelled."""
    room = 0.55 / np.sqrt(len(points))
    for _ in range(60):
        one, other = spatial.KDTree(points).query_pairs(room, output_type="ndarray").T
        gaps = points[one] - points[other]
        pushes = 0.3 * gaps * (room / np.maximum(np.linalg.norm(gaps, axis=1, keepdims=True), 1e-9) - 1)
        np.add.at(points, one, pushes)
        np.subtract.at(points, other, pushes)
    return points


def _ties(weights: Any) -> Any:
    """Each word's nearest by cosine, the nearer the stronger. Symmetric, and summing to 1."""
    roots = sparse.csc_array(weights, dtype=np.float32).sqrt()  # so that no one role decides
    cosines = np.zeros((roots.shape[0],) * 2, np.float32)
    for start in range(0, roots.shape[1], _BLOCK):  # dense blocks are several times as quick as a sparse product
        block = roots[:, start : start + _BLOCK].toarray()
        cosines += block @ block.T
    lengths = np.maximum(np.sqrt(cosines.diagonal()), 1e-9)
    cosines /= np.outer(lengths, lengths)
    np.fill_diagonal(cosines, -1)
    count, kept = len(cosines), min(_NEIGHBOURS, len(cosines) - 1)
    nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :kept]
    strengths = np.tile(1 / np.arange(2, kept + 2, dtype=np.float32), count)
    ties = sparse.coo_array((strengths, (np.repeat(np.arange(count), kept), nearest.ravel())), shape=cosines.shape)
    return ((ties + ties.T) / (2 * strengths.sum())).tocoo()


def _attraction(points: Points, ties: Any) -> Points:
    gaps = points.take(ties.row, axis=0) - points.take(ties.col, axis=0)
    forces = gaps * (ties.data / (1 + np.einsum("ij,ij->i", gaps, gaps)))[:, None]
    return np.stack([np.bincount(ties.row, axis, len(points)) for axis in forces.T], axis=1).astype(np.float32)


def _repulsion(points: Points, others: Points) -> Points:
    """Estimated from `others`, a sample of the points."""
    closeness = np.square(points[:, :1] - others[:, 0])
    closeness += np.square(points[:, 1:] - others[:, 1])
    closeness += 1
    np.reciprocal(closeness, out=closeness)
    total = closeness.sum()
    closeness **= 2
    forces: Points = (points * closeness.sum(axis=1, keepdims=True) - closeness @ others) / total
    return forces
