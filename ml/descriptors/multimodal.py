"""The 468 descriptors of Zhang & Kabuka 2019, with iFeature's values in iFeature's order."""

from itertools import product

import numpy as np

from ppigraph.ml.descriptors.residues import AMINO_ACIDS, Residues, residue_table

KEEPS_UNKNOWN = False
_CLASSES = {
    "aliphatic": "GAVLMI",
    "aromatic": "FYW",
    "positive": "KRH",
    "negative": "DE",
    "uncharged": "STCPNQ",
}
_TRIAD_GROUPS = ("AGV", "ILFP", "YMTS", "HNQW", "RK", "DE", "C")
_ORDER_RESIDUES = "ARNDCQEGHILKMFPSTWYV"
_ORDER_WEIGHT = 0.1
_DISTANCES = {"schneider": residue_table("schneider-wrede.tsv"), "grantham": residue_table("grantham.tsv")}
_SQUARED = np.array([[table[later] for later in AMINO_ACIDS] for table in _DISTANCES.values()]).mT ** 2


def names(lags: int) -> list[str]:
    return [
        *(f"aac_{residue}" for residue in AMINO_ACIDS),
        *(f"gaac_{name}" for name in _CLASSES),
        *("triad_" + "".join(groups) for groups in product("1234567", repeat=3)),
        *(f"qso_{table}_{residue}" for table in _DISTANCES for residue in _ORDER_RESIDUES),
        *(f"qso_{table}_lag{lag}" for table in _DISTANCES for lag in range(1, lags + 1)),
    ]


def blocks(residues: Residues, lags: int) -> list[np.ndarray]:
    counts = residues.windows(1)
    lengths = np.maximum(residues.lengths, 1)[:, None]
    classes = counts @ np.array(
        [[residue in group for group in _CLASSES.values()] for residue in AMINO_ACIDS]
    )

    triads = residues.windows(3, _TRIAD_GROUPS).reshape(len(counts), -1)
    triads = (triads - triads.min(1, keepdims=True)) / np.maximum(triads.max(1, keepdims=True), 1)

    coupling = _ORDER_WEIGHT * residues.lagged_sums(_SQUARED, lags)
    total = 1 + coupling.sum(2, keepdims=True)
    # iFeature divides the raw count here, where the paper's formula has a frequency.
    reordered = counts[:, None, [AMINO_ACIDS.index(residue) for residue in _ORDER_RESIDUES]]
    return [counts / lengths, classes / lengths, triads, reordered / total, coupling / total]
