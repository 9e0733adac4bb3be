"""Weighted paths of up to three steps between the two proteins of a pair."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ppigraph.ml.compiled import compiled

# What `follow` measures: the first two steps' weight at the target itself; the sum, the largest and the norm
# of the weights that reach it over the third step; and where the largest came from.
MEASURES = ("direct", "sum", "best", "norm", "via")


class Step(NamedTuple):
    """A sparse matrix in the one form that the compiled loop takes."""

    starts: np.ndarray
    columns: np.ndarray
    weights: np.ndarray
    width: int

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "Step":
        starts, columns = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
        return cls(starts, columns, matrix.data.astype(np.float32), int(matrix.shape[1]))

    def row(self, row: int) -> np.ndarray:
        return self.columns[self.starts[row] : self.starts[row + 1]]


class Journeys:
    """Pairs in both directions, grouped by where they start, so that a start is explored only once."""

    def __init__(self, pairs: np.ndarray, *, back: bool = True) -> None:
        self._shape = 1 + back, len(pairs)
        sources = pairs.T[: 1 + back].ravel()
        self._places = np.argsort(sources, kind="stable")
        self._sources = sources[self._places].astype(np.int64)
        self._targets = pairs[:, ::-1].T.ravel()[self._places].astype(np.int64)

    def follow(
        self, first: Step, second: Step, third: Step, *, jaccard: bool = False
    ) -> dict[str, np.ndarray]:
        """Each measure of first @ second @ third.T as (2, pairs): from the first protein, and back.

        With `jaccard`, the first two steps' count of shared partners becomes a Jaccard index.
        """
        sizes = np.diff(first.starts).astype(np.float32) if jaccard else np.zeros(0, np.float32)
        found = _follow(first, second, third, sizes, self._sources, self._targets, self._places)
        return dict(zip(MEASURES, found.T.reshape(len(MEASURES), *self._shape), strict=True))


@compiled
def _follow(
    first: Step,
    second: Step,
    third: Step,
    sizes: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    places: np.ndarray,
) -> np.ndarray:
    out = np.zeros((len(sources), len(MEASURES)), np.float32)
    reach = np.zeros(max(second.width, len(third.starts)), np.float32)
    if not len(second.weights):
        return out
    explored, steps_taken = -1, 0
    for journey, source in enumerate(sources):
        if first.starts[source] == first.starts[source + 1]:
            continue
        if source != explored:
            if len(sizes) or 16 * steps_taken > len(reach):
                reach[:] = 0
            elif explored >= 0:
                _wipe(reach, first, second, explored)
            explored, steps_taken = source, 0
            for one in range(first.starts[source], first.starts[source + 1]):
                stop, weight = first.columns[one], first.weights[one]
                steps_taken += second.starts[stop + 1] - second.starts[stop]
                for two in range(np.uint64(second.starts[stop]), np.uint64(second.starts[stop + 1])):
                    reach[second.columns[two]] += weight * second.weights[two]
            for other in range(len(sizes)):
                reach[other] /= sizes[source] + sizes[other] - reach[other]
        target, via = targets[journey], np.uint32(0)
        total = best = squares = np.float32(0)
        for three in range(np.uint64(third.starts[target]), np.uint64(third.starts[target + 1])):
            term = reach[third.columns[three]] * third.weights[three]
            total += term
            squares += term * term
            via = third.columns[three] if term > best else via
            best = max(best, term)
        row = out[places[journey]]
        row[0], row[1], row[2], row[3], row[4] = reach[target], total, best, np.sqrt(squares), via
    return out


@compiled
def _wipe(reach: np.ndarray, first: Step, second: Step, source: int) -> None:
    """Zero what two steps from `source` have set, which is quicker than all of it if they were few."""
    for one in range(first.starts[source], first.starts[source + 1]):
        stop = first.columns[one]
        for two in range(np.uint64(second.starts[stop]), np.uint64(second.starts[stop + 1])):
            reach[second.columns[two]] = 0
