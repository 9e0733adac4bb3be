"""The yardstick: how high hidden edges stand among all unknown pairs."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ppigraph.ml.model import Model
from ppigraph.ml.network import Network, pair_codes

HIDDEN_SHARE = 0.1


def hide(network: Network, seed: int, share: float = HIDDEN_SHARE) -> tuple[Network, np.ndarray]:
    """The network without a random share of its edges, and those edges."""
    count = len(network.edges)
    hidden = np.random.default_rng(seed).permutation(count) < round(count * share)
    return network.keeping(~hidden), network.edges[hidden]


def touching(pairs: np.ndarray, proteins: np.ndarray) -> np.ndarray:
    """Which of `pairs` hold one of `proteins`."""
    return np.isin(pairs[:, 0], proteins) | np.isin(pairs[:, 1], proteins)


def hide_proteins(
    network: Network, seed: int, share: float = HIDDEN_SHARE
) -> tuple[Network, np.ndarray, np.ndarray]:
    """The network without any edge of a random share of its connected proteins; those edges; the proteins."""
    connected = np.flatnonzero(network.degrees)
    proteins = np.sort(np.random.default_rng(seed).permutation(connected)[: round(len(connected) * share)])
    hidden = touching(network.edges, proteins)
    self_interacting = network.self_interacting.copy()
    self_interacting[proteins] = False
    return (
        replace(network.keeping(~hidden), self_interacting=self_interacting),
        network.edges[hidden],
        proteins,
    )


def predictions(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """The distinct pairs of all the model's blocks, and their scores."""
    pairs, scores = map(np.concatenate, zip(*map(model.predict, range(model.blocks())), strict=True))
    _, first = np.unique(pair_codes(pairs, len(model.network)), return_index=True)
    return pairs[first], scores[first]


def places(found: np.ndarray, rivals: Iterable[np.ndarray], seed: int = 0) -> np.ndarray:
    """The rising places, from 1, of the scores `found` among batches of other scores. Ties fall at random."""
    above, tied = np.zeros((2, len(found)), np.int64)
    for batch in rivals:
        ordered = np.sort(batch)
        # NaN loses every comparison, so a broken model would come out on top.
        if np.isnan(ordered[-1:]).any() or np.isnan(found).any():
            raise ValueError("Cannot rank NaN scores.")
        upper = np.searchsorted(ordered, found, side="right")
        above += len(ordered) - upper
        tied += upper - np.searchsorted(ordered, found, side="left")
    ahead = above + np.random.default_rng(seed).integers(tied + 1)
    return np.sort(ahead) + np.arange(1, len(found) + 1)


def summary(places: np.ndarray, hidden: int) -> dict[str, Any]:
    """The figures of a list with hits at `places`; the rest of the `hidden` edges are misses.

    >>> summary(np.array([1, 4]), hidden=3)["ap"]
    0.5
    """
    precision = np.arange(1, len(places) + 1) / places
    # An edge adds its own precision, and raises that of every hit below it.
    influence = np.zeros(max(hidden, 1))
    influence[: len(places)] = precision + np.cumsum(((1 - precision) / places)[::-1])[::-1]
    return {
        "ap": float(precision.sum() / len(influence)),
        "ap_error": float(influence.std() / np.sqrt(len(influence))),
        "precision_at_100": float((places <= 100).sum() / 100),
        "precision_at_500": float((places <= 500).sum() / 500),
        "hidden": hidden,
    }


def among(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which of `pairs` are in `others`, in either order."""
    size = int(max(pairs.max(initial=0), others.max(initial=0))) + 1
    return np.isin(pair_codes(pairs, size), pair_codes(others, size))


def list_places(pairs: np.ndarray, scores: np.ndarray, hidden: np.ndarray, seed: int = 0) -> np.ndarray:
    """The places of the hidden edges in a list of distinct unknown pairs."""
    hit = among(pairs, hidden)
    return places(scores[hit], [scores[~hit]], seed)


def judge(pairs: np.ndarray, scores: np.ndarray, hidden: np.ndarray, seed: int = 0) -> dict[str, Any]:
    """The `summary` of a list of distinct unknown pairs."""
    return summary(list_places(pairs, scores, hidden, seed), len(hidden))


def hit_rate(
    pairs: np.ndarray, scores: np.ndarray, hidden: np.ndarray, proteins: np.ndarray, *, top: int = 10
) -> float:
    """The share of `proteins` with a hidden edge among their `top` best pairs."""
    owners, hit = pairs.T.ravel(), np.tile(among(pairs, hidden), 2)
    order = np.lexsort((np.random.default_rng(0).random(len(owners)), -np.tile(scores, 2), owners))
    owners, hit = owners[order], hit[order]
    place = np.arange(len(owners)) - np.searchsorted(owners, owners)
    return float(np.isin(proteins, owners[hit & (place < top)]).mean())
