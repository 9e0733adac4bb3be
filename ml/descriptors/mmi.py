"""The 319 descriptors of Ding, Tang & Guo 2016: mutual information (MMI), then autocorrelation (NMBAC)."""

from itertools import combinations_with_replacement, product

import numpy as np

from ppigraph.ml.descriptors.residues import AMINO_ACIDS, Residues, residue_table

# In the matrix that the authors' laboratory published, X keeps its place, in the first group.
KEEPS_UNKNOWN = True
_GROUPS = ("AGVX", "C", "DE", "FILP", "HNQW", "KR", "MSTY")
_PAIRS, _TRIPLES = (list(combinations_with_replacement(range(len(_GROUPS)), width)) for width in (2, 3))
_PROPERTIES = residue_table("properties.tsv")
_SCALED = [(values - values.mean()) / values.std() for values in _PROPERTIES.values()]
_PRODUCTS = np.array([np.outer(values, values) for values in _SCALED])


def _unordered(kinds: list[tuple[int, ...]]) -> np.ndarray:
    """The matrix that adds ordered windows up into the `kinds` that they are a reordering of."""
    windows = product(range(len(_GROUPS)), repeat=len(kinds[0]))
    return np.eye(len(kinds))[[kinds.index(tuple(sorted(window))) for window in windows]]


_INTO_PAIRS, _INTO_TRIPLES = _unordered(_PAIRS), _unordered(_TRIPLES)
_AB, _AC, _BC = (
    [_PAIRS.index((triple[first], triple[second])) for triple in _TRIPLES]
    for first, second in ((0, 1), (0, 2), (1, 2))
)


def names(lags: int) -> list[str]:
    return [
        *("mmi_triple_" + "".join(map(str, triple)) for triple in _TRIPLES),
        *("mmi_pair_" + "".join(map(str, pair)) for pair in _PAIRS),
        *(f"mmi_group_{group}" for group in range(len(_GROUPS))),
        *(f"nmbac_{residue}" for residue in AMINO_ACIDS),
        *(f"nmbac_{name}_lag{lag}" for name in _PROPERTIES for lag in range(1, lags + 1)),
    ]


def _entropy(share: np.ndarray) -> np.ndarray:
    return -share * np.log(share)


def blocks(residues: Residues, lags: int) -> list[np.ndarray]:
    lengths = residues.lengths[:, None]
    groups = residues.windows(1, _GROUPS)
    pairs = residues.windows(2, _GROUPS).reshape(len(lengths), -1) @ _INTO_PAIRS
    triples = residues.windows(3, _GROUPS).reshape(len(lengths), -1) @ _INTO_TRIPLES

    f1 = (groups + 1) / (lengths + 1)
    f2 = (pairs + 1) / np.maximum(lengths, 1)
    f3 = (triples + 1) / np.maximum(lengths - 1, 1)
    pair_information = f2 * np.log(f2 / f1[:, _PAIRS].prod(2))
    given_one = _entropy(f2[:, _AC] / f1[:, [triple[2] for triple in _TRIPLES]])
    given_two = _entropy(f3 / f2[:, _BC])
    triple_information = pair_information[:, _AB] - (given_one - given_two)

    terms = np.maximum(lengths - np.arange(1, lags + 1), 1)
    autocorrelation = residues.lagged_sums(_PRODUCTS, lags) / terms[:, None, :]
    return [
        triple_information,
        pair_information,
        groups / np.maximum(lengths, 1),
        residues.windows(1) / np.maximum(lengths, 1),
        autocorrelation,
    ]
