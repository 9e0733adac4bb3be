"""Published rankers to compare with: L3 (Kovács 2019), and MPS(T) and RNM (both in Wang 2023).

Each turns an adjacency matrix without empty rows into a dense symmetric matrix of scores.
"""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy import linalg, sparse

from ppigraph.ml import ranking
from ppigraph.ml.compiled import each, spans
from ppigraph.ml.errors import ModelError
from ppigraph.ml.network import Network

RNM_MAX_PROTEINS = 12_000  # its eigendecomposition takes minutes and 4 GB there, and grows with the cube
_ROWS = 512


def l3(adjacency: sparse.csr_array) -> np.ndarray:
    """The sum over paths u-x-y-v of 1 / sqrt(d_x d_y)."""
    damped = adjacency @ sparse.diags_array(adjacency.sum(axis=1) ** -0.5)
    scores = np.empty(adjacency.shape, np.float32)

    def fill(rows: slice) -> None:
        scores[rows] = (damped @ (damped[rows] @ adjacency).T.toarray(order="C")).T

    each(fill, spans(len(scores), _ROWS))
    return scores


def mps(adjacency: sparse.csr_array) -> np.ndarray:
    """The highest Jaccard similarity of v to any partner of u, plus the same with u and v exchanged."""
    degrees = adjacency.sum(axis=1)
    partners = np.split(adjacency.indices, adjacency.indptr[1:-1])
    scores = np.empty(adjacency.shape, np.float32)

    def fill(rows: slice) -> None:
        shared = (adjacency[rows] @ adjacency).T.toarray(order="C")
        jaccard = shared / (degrees[:, None] + degrees[rows] - shared)
        scores[:, rows] = [jaccard[own].max(axis=0) for own in partners]

    each(fill, spans(len(scores), _ROWS))
    for rows, columns in combinations_with_replacement(spans(len(scores), _ROWS), 2):
        both = scores[rows, columns] + scores[columns, rows].T
        scores[rows, columns], scores[columns, rows] = both, both.T
    return scores


def rnm(adjacency: sparse.csr_array) -> np.ndarray:
    """The mean percentile rank under a noise-model filter, a spectral filter and L3."""
    size = adjacency.shape[0]
    if size > RNM_MAX_PROTEINS:
        raise ModelError(f"RNM handles {RNM_MAX_PROTEINS:,} connected proteins at most, not {size:,}.")
    upper = ~np.tri(size, dtype=bool)
    scores = np.zeros((size, size), np.float32)
    for view in _rnm_views(adjacency):
        scores[upper] += _percentiles(view[upper]) / 3
    return scores + scores.T


def _rnm_views(adjacency: sparse.csr_array) -> Iterator[np.ndarray]:
    yield l3(adjacency)
    values, vectors = linalg.eigh(adjacency.toarray(), driver="evd", overwrite_a=True)
    yield (vectors * (values**3 / (values**2 + (0.8 * abs(values).max()) ** 2))) @ vectors.T
    signal = (vectors * abs(values)) @ vectors.T
    del vectors
    noisy = signal.copy()
    noisy[np.diag_indices_from(noisy)] += 3 * np.cbrt(adjacency.sum(axis=1))
    transposed = linalg.cho_solve(linalg.cho_factor(noisy, overwrite_a=True), signal, overwrite_b=True)
    yield transposed.T @ (adjacency @ transposed)


def _percentiles(values: np.ndarray) -> np.ndarray:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return ((np.cumsum(counts) - counts / 2) / len(values)).astype(np.float32)[inverse]


BASELINES: dict[str, Callable[[sparse.csr_array], np.ndarray]] = {"L3": l3, "MPS": mps, "RNM": rnm}


class Baseline:
    """One baseline's scores for every pair of a network. A protein without edges scores 0 with any other."""

    def __init__(self, name: str, network: Network) -> None:
        self.network = network
        connected = np.flatnonzero(network.degrees)
        self._row = np.full(len(network), -1)
        self._row[connected] = np.arange(len(connected))
        self._scores = BASELINES[name](network.adjacency[connected][:, connected])

    def score(self, pairs: np.ndarray) -> np.ndarray:
        first, second = np.sort(self._row[pairs], axis=1).T
        return np.where(first >= 0, self._scores[first, second], np.float32(0))

    def places(self, hidden: np.ndarray, seed: int = 0) -> np.ndarray:
        """The places of the hidden edges among all unknown pairs of connected proteins."""
        return ranking.places(self.score(hidden[self.network.connects(hidden)]), self._rivals(hidden), seed)

    def judge(self, hidden: np.ndarray, seed: int = 0) -> dict[str, Any]:
        return ranking.summary(self.places(hidden, seed), len(hidden))

    def _rivals(self, hidden: np.ndarray) -> Iterator[np.ndarray]:
        first, second = np.sort(self._row[np.concatenate([self.network.edges, hidden])], axis=1).T
        size = len(self._scores)
        for rows in spans(size, _ROWS):
            rival = np.arange(size) > np.arange(size)[rows, None]
            here = (first >= rows.start) & (first < rows.stop)
            rival[first[here] - rows.start, second[here]] = False
            yield self._scores[rows][rival]
