"""The matrix operations that evidence is made of. None holds more than one dense square."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from ppigraph.ml.compiled import compiled, each, spans

_ROWS = 128
_TILE = 512


def scaled(
    matrix: sparse.csr_array, rows: np.ndarray | float = 1, columns: np.ndarray | float = 1
) -> sparse.csr_array:
    by_row = np.repeat(np.broadcast_to(rows, matrix.shape[0]), np.diff(matrix.indptr))
    by_column = np.broadcast_to(columns, matrix.shape[1])[matrix.indices]
    values = (matrix.data * by_row * by_column).astype(np.float32)
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return scaled(matrix, np.maximum(matrix.power(2).sum(axis=1), 1e-12) ** -0.5)


def shares(matrix: sparse.csr_array, prior: float) -> sparse.csr_array:
    """Rows that add up to nearly 1, or to less where their total is small beside `prior`."""
    return scaled(matrix, 1 / (matrix.sum(axis=1) + prior))


def identity(size: int) -> sparse.csr_array:
    return sparse.eye_array(size, dtype=np.float32, format="csr")


def strongest(
    block: Callable[[slice], np.ndarray],
    counts: np.ndarray,
    width: int,
    *,
    without: sparse.csr_array | None = None,
) -> sparse.csr_array:
    """The `counts[row]` largest positive values in each row of a matrix that `block` makes piece by piece."""

    def piece(rows: slice) -> sparse.csr_array:
        if not counts[rows].any():
            return sparse.csr_array((rows.stop - rows.start, width), dtype=np.float32)
        values = np.ascontiguousarray(block(rows), np.float32)
        if without is not None:
            values[without[rows].nonzero()] = 0
        return sparse.csr_array(_largest(values, counts[rows].astype(np.int64)), shape=values.shape)

    return sparse.vstack(each(piece, spans(len(counts), _ROWS)), "csr")


@compiled
def _largest(values: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    kept, columns = np.empty(counts.sum(), np.float32), np.empty(counts.sum(), np.int32)
    ends = np.zeros(len(values) + 1, np.int32)
    for row in range(len(values)):
        line, count, end = values[row], counts[row], ends[row]
        if count:
            heap = _heap(line, count)
            floor = max(heap[0], np.float32(1e-30))
            ties = (heap == floor).sum()
            for column in range(len(line)):
                if line[column] >= floor and (line[column] > floor or ties > 0):
                    ties -= line[column] == floor
                    kept[end], columns[end] = line[column], column
                    end += 1
        ends[row + 1] = end
    return kept[: ends[-1]].copy(), columns[: ends[-1]].copy(), ends


@compiled
def _heap(line: np.ndarray, count: int) -> np.ndarray:
    """The `count` largest positive values, filled up with zeros, with the least first."""
    heap = np.zeros(count, np.float32)
    least = heap[0]
    for column in range(len(line)):
        value = line[column]
        if value > least:
            at, child = 0, 1
            while child < count:
                child += child + 1 < count and heap[min(child + 1, count - 1)] < heap[child]
                if heap[child] >= value:
                    break
                heap[at] = heap[child]
                at, child = child, 2 * child + 1
            heap[at] = value
            least = heap[0]
    return heap


def invert(matrix: np.ndarray) -> None:
    """Invert a positive definite matrix in place, by the sweep operator on fixed tiles.

    LAPACK's rounding depends on its number of threads, and a last digit can change a tree's split.
    """
    tiles = spans(len(matrix), _TILE)

    def sweep(pivot: slice) -> None:
        column = np.vstack([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
        [inverse] = each(np.linalg.inv, [column[pivot].astype(np.float64)])
        inverse = inverse.astype(np.float32)
        each(partial(update, pivot, column, inverse), [rows for rows in tiles[::-1] if rows != pivot])
        matrix[pivot, pivot] = -inverse

    def update(pivot: slice, column: np.ndarray, inverse: np.ndarray, rows: slice) -> None:
        solved = column[rows] @ inverse
        for part in (slice(0, min(pivot.start, rows.stop)), slice(pivot.stop, rows.stop)):
            matrix[rows, part] -= solved @ column[part].T
        if rows.start < pivot.start:
            matrix[pivot, rows] = solved.T
        else:
            matrix[rows, pivot] = solved

    for pivot in tiles:
        sweep(pivot)
    for rows in tiles:
        matrix[rows, : rows.stop] *= -1
        matrix[: rows.start, rows] = matrix[rows, : rows.start].T
