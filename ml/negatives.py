"""Pairs taken not to interact: never a known interaction, a protein with itself, or the same pair twice."""

from collections.abc import Callable

import numpy as np

from ppigraph.ml.errors import ModelError
from ppigraph.ml.network import Network, pair_codes

KINDS = ("random", "compartment", "degree")

# Those of Zhang & Kabuka 2019, in UniProt's terms. Their eighth, the lipid anchor, is not a location there.
COMPARTMENTS = (
    "Cytoplasm",
    "Nucleus",
    "Endoplasmic reticulum",
    "Golgi apparatus",
    "Lysosome",
    "Mitochondrion",
    "Cell membrane",
)

_ROUNDS, _RESHUFFLES = 60, 20


def compartment_bits(network: Network) -> np.ndarray:
    """For each protein, one bit for each of COMPARTMENTS that it is found in."""
    bits = {name: 1 << place for place, name in enumerate(COMPARTMENTS)}
    return np.array([sum(bits.get(name, 0) for name in set(names)) for names in network.compartments], int)


def kept_apart(bits: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Which pairs join two located proteins that share no compartment."""
    first, second = bits[pairs].T
    return (first > 0) & (second > 0) & (first & second == 0)


def sample(
    network: Network, count: int, kind: str = "random", *, seed: int, among: np.ndarray | None = None
) -> np.ndarray:
    """(count, 2) negatives, the smaller index first, from the proteins that the mask `among` allows.

    `random` draws proteins evenly, `compartment` keeps only pairs that share no compartment, and `degree`
    uses each protein as often as the interactions do, so that counting a protein's pairs tells nothing.
    """
    if kind not in KINDS:
        raise ModelError(f"There are no negatives called {kind!r}; choose from {', '.join(KINDS)}.")
    rng = np.random.default_rng(seed)
    allowed = np.ones(len(network), bool) if among is None else among
    found = _Found(network)

    if kind == "degree":
        pool = network.edges.ravel()[allowed[network.edges.ravel()]]
        ends = np.resize(rng.permutation(pool), 2 * count) if len(pool) else pool
        for _ in range(_RESHUFFLES):
            drawn = rng.permutation(ends).reshape(-1, 2)
            ends = drawn[~found.add(drawn)].ravel()
    elif kind == "compartment":
        bits = compartment_bits(network)
        pool = np.flatnonzero(allowed & (bits > 0))
        if not len(pool):
            raise ModelError(
                "Compartment negatives need subcellular locations, and no protein here has one. "
                "Add a UniProt table with the column 'Subcellular location [CC]', or choose other negatives."
            )
        found.acceptable = lambda pairs: kept_apart(bits, pairs)
    else:
        pool = np.flatnonzero(allowed)

    for _ in range(_ROUNDS):
        if len(found.pairs) >= count or not len(pool):
            break
        found.add(rng.choice(pool, (max(count, 1000), 2)))
    if len(found.pairs) < count:
        raise ModelError(
            f"Only {len(found.pairs):,} of the {count:,} {kind} negatives could be drawn: too few pairs of "
            "these proteins qualify. Choose other negatives, or add proteins."
        )
    return found.pairs[:count]


class _Found:
    def __init__(self, network: Network) -> None:
        self.pairs = np.empty((0, 2), np.int32)
        self.acceptable: Callable[[np.ndarray], np.ndarray] = lambda pairs: pairs[:, 0] != pairs[:, 1]
        self._network = network

    def add(self, drawn: np.ndarray) -> np.ndarray:
        """Keep those of `drawn` that are new and acceptable, and say which they were."""
        size = len(self._network)
        codes = pair_codes(drawn, size)
        kept = np.zeros(len(drawn), bool)
        kept[np.unique(codes, return_index=True)[1]] = True
        kept &= self.acceptable(drawn) & ~self._network.knows(drawn)
        kept &= ~np.isin(codes, pair_codes(self.pairs, size))
        self.pairs = np.concatenate([self.pairs, np.sort(drawn[kept], axis=1)], dtype=np.int32)
        return kept
