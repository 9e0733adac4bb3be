"""Many sequences as one array of residue numbers, and the counts and sums that descriptors are made of."""

from collections.abc import Sequence
from importlib import resources

import numpy as np

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
_ODD_LETTERS = "XUOBZJ"
_UNKNOWN, _GAP = len(AMINO_ACIDS), len(AMINO_ACIDS) + 1

_LETTERS = (AMINO_ACIDS + _ODD_LETTERS).encode()
_NUMBERS = bytes.maketrans(_LETTERS, bytes(min(place, _UNKNOWN) for place in range(len(_LETTERS))))
_NOT_LETTERS = bytes(set(range(256)) - set(_LETTERS))


def residue_table(name: str) -> dict[str, np.ndarray]:
    """The columns of a bundled table, each in the order of AMINO_ACIDS."""
    text = resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
    header, *rows = (line.split() for line in text.splitlines() if not line.startswith("#"))
    values = {row[0]: row[1:] for row in rows}
    return dict(zip(header[1:], np.array([values[residue] for residue in AMINO_ACIDS], float).T, strict=True))


class Residues:
    """Sequences end to end, each followed by `reach` gaps so that no window or lag spans two of them.

    Letter case is ignored, and anything but a letter is left out. Letters other than the 20 standard
    residues are read as X, which either keeps its place or is left out too.
    """

    def __init__(self, sequences: Sequence[str], reach: int, *, keep_unknown: bool) -> None:
        left_out = _NOT_LETTERS if keep_unknown else _NOT_LETTERS + _ODD_LETTERS.encode()
        numbered = [sequence.encode().upper().translate(_NUMBERS, left_out) for sequence in sequences]
        gaps = bytes([_GAP]) * reach
        self.lengths = np.array([len(sequence) for sequence in numbered])
        self._codes = np.frombuffer(gaps.join([*numbered, gaps]), np.uint8).astype(np.intp)
        self._spans = self.lengths + reach
        self._size = int(self._spans.sum())

    def _from(self, offset: int) -> slice:
        return slice(offset, offset + self._size)

    def windows(self, width: int, groups: Sequence[str] = AMINO_ACIDS) -> np.ndarray:
        """Count ordered windows of residue groups: one axis for the sequences, then one for each place."""
        group_of = {residue: number for number, group in enumerate(groups) for residue in group}
        grouped = np.array([group_of.get(code, len(groups)) for code in AMINO_ACIDS + "X-"]).take(self._codes)
        base, count = len(groups) + 1, len(self.lengths)
        cells = np.repeat(np.arange(count), self._spans)
        for offset in range(width):
            cells = cells * base + grouped[self._from(offset)]
        counts = np.bincount(cells, minlength=count * base**width).reshape(count, *[base] * width)
        return counts[(slice(None), *[slice(-1)] * width)]

    def lagged_sums(self, tables: np.ndarray, lags: int) -> np.ndarray:
        """Sum an even number of 20 x 20 tables over residues 1..`lags` apart: (sequences, tables, lags)."""
        flat = np.pad(tables, ((0, 0), (0, 2), (0, 2))).reshape(len(tables), -1)
        # As the two parts of a complex number, two tables are looked up for the price of one.
        twinned = flat[::2] + 1j * flat[1::2]
        earlier = self._codes[self._from(0)] * (_GAP + 1)
        starts = np.cumsum(self._spans) - self._spans
        sums = np.empty((lags, len(starts), len(twinned)), complex)
        cells, values = np.empty_like(earlier), np.empty(len(earlier), complex)
        for lag in range(lags):
            np.add(earlier, self._codes[self._from(lag + 1)], out=cells)
            for number, table in enumerate(twinned):
                table.take(cells, out=values, mode="wrap")  # nothing wraps, but the default mode copies
                sums[lag, :, number] = np.add.reduceat(values, starts)
        return np.ascontiguousarray(sums.view(float).transpose(1, 2, 0))
