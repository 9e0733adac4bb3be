"""The two sets of sequence descriptors, by name."""

from collections.abc import Sequence
from itertools import pairwise
from types import ModuleType

import numpy as np

from ppigraph.ml.descriptors import mmi, multimodal
from ppigraph.ml.descriptors.residues import Residues
from ppigraph.ml.errors import ModelError

SETS = {"multimodal": multimodal, "mmi": mmi}
LAGS = 30

# Small enough for a batch's working arrays to stay in the processor's cache.
_RESIDUES_PER_BATCH = 30_000


def _set(kind: str) -> ModuleType:
    if kind not in SETS:
        raise ModelError(f"There is no descriptor set called {kind!r}; choose from {', '.join(SETS)}.")
    return SETS[kind]


def column_names(kind: str, *, lags: int = LAGS) -> list[str]:
    return _set(kind).names(lags)


def describe(sequences: Sequence[str], kind: str, *, lags: int = LAGS) -> np.ndarray:
    """One finite row for each sequence, which depends on that sequence alone.

    Letter case is ignored, and `*` and other signs are left out. Odd letters are treated as each set's
    reference treats X: `multimodal` leaves them out, and `mmi` keeps their place, in the first group and with
    average properties. A lag beyond the sequence's end contributes 0, nothing is divided by less than 1, and
    a sequence with no residue left gets a row of zeros.
    """
    rows = np.zeros((len(sequences), len(column_names(kind, lags=lags))))
    reach = max(lags, 2)
    batches = np.cumsum([len(sequence) + reach for sequence in sequences]) // _RESIDUES_PER_BATCH
    starts = np.unique(batches, return_index=True)[1]
    for start, stop in pairwise([*starts, len(sequences)]):
        residues = Residues(sequences[start:stop], reach, keep_unknown=_set(kind).KEEPS_UNKNOWN)
        batch = rows[start:stop]
        np.concatenate(
            [block.reshape(len(batch), -1) for block in _set(kind).blocks(residues, lags)], 1, out=batch
        )
        batch[residues.lengths == 0] = 0
    return rows
