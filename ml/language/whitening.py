"""Language vectors made fit for cosines: left as they are, a few directions would decide them all."""

from typing import NamedTuple, Self

import numpy as np

_MOST_AXES = 320


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


class Whitening(NamedTuple):
    """Half-way whitening: in full, it would raise the axes that hold only noise. Zero rows stay zero."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    def of(cls, vectors: np.ndarray) -> Self:
        known = vectors[vectors.any(axis=1)]
        mean, spread = known.mean(axis=0), known.std(axis=0) + 1e-6
        standard = (known - mean) / spread
        variances, axes = np.linalg.eigh(standard.T @ standard / len(known))
        scaled = axes / spread[:, None] / (variances + 1) ** 0.25
        return cls(mean, scaled[:, -_MOST_AXES:])

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        return unit((vectors - self.mean) @ self.axes) * vectors.any(axis=1, keepdims=True)
