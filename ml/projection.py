"""Vectors as points on a page, neighbours kept together.

This is UMAP's layout in outline. The libraries for it and for t-SNE take about as long as training a model.
"""

import numpy as np

_NEIGHBOURS = 8
_STEPS = 300
_PUSHES = 4


def _nearest(vectors: np.ndarray, count: int) -> np.ndarray:
    similarity = vectors @ vectors.T
    np.fill_diagonal(similarity, -np.inf)
    return np.argpartition(similarity, -count, axis=1)[:, -count:]


def project(vectors: np.ndarray, seed: int = 0) -> np.ndarray:
    """(points, 2) coordinates, for three to a few thousand vectors that are compared by cosine."""
    vectors = (vectors - vectors.mean(axis=0)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    size, chance = len(vectors), np.random.default_rng(seed)
    nearest = _nearest(vectors, min(_NEIGHBOURS, size - 1))
    start = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -2:]
    # Points are complex numbers; the jitter parts identical vectors.
    points = (3 * start / (start.std() + 1e-9) + chance.normal(0, 0.01, start.shape)) @ np.array([1, 1j])
    for rate in np.linspace(1, 0, _STEPS, endpoint=False):
        friends = nearest[np.arange(size), chance.integers(nearest.shape[1], size=size)]
        gap = points[friends] - points
        pull = rate * gap / (1 + abs(gap) ** 2)
        points += pull
        np.subtract.at(points, friends, pull / 2)
        away = points - points[chance.integers(size, size=(_PUSHES, size))]
        squared = abs(away) ** 2
        points += rate * (away / ((0.05 + squared) * (1 + squared))).sum(axis=0)
    return np.column_stack([points.real, points.imag])
