"""Labelled pairs over a network's proteins, and the ways in which they are chosen."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from ppigraph.ml import negatives
from ppigraph.ml.examples import Examples
from ppigraph.ml.network import Network
from ppigraph.ml.ranking import among

_ABOUT_PROTEINS = ("ids", "labels", "sequences", "compartments", "families")


@dataclass(frozen=True, eq=False)
class Benchmark:
    network: Network  # every known interaction, whether or not it is among the examples
    examples: Examples
    splits: np.ndarray  # each example's split, as its file names it; empty text where there is none
    folds: np.ndarray  # likewise its fold

    @classmethod
    def of(cls, network: Network, examples: Examples) -> Self:
        return cls(network, examples, *np.full((2, len(examples)), ""))

    @classmethod
    def of_edges(cls, network: Network) -> Self:
        return cls.of(network, Examples(network.edges, np.ones(len(network.edges), bool)))

    def keeping(self, rows: np.ndarray) -> Self:
        return replace(self, examples=self.examples[rows], splits=self.splits[rows], folds=self.folds[rows])

    @property
    def sequenced(self) -> np.ndarray:
        return np.array([bool(sequence) for sequence in self.network.sequences])

    @property
    def distinct_sequences(self) -> np.ndarray:
        """One protein for each sequence, the best connected, as the multimodal paper drops duplicates."""
        order = np.argsort(self.network.degrees, kind="stable").tolist()
        chosen = {self.network.sequences[protein]: protein for protein in order}
        return np.isin(np.arange(len(order)), list(chosen.values())) & self.sequenced

    def usable(self, proteins: np.ndarray) -> np.ndarray:
        """Which examples join two proteins that the mask allows."""
        return proteins[self.examples.pairs].all(axis=1)

    def with_negatives(self, kind: str, seed: int, proteins: np.ndarray | None = None) -> Self:
        """One negative for each positive, by default from the proteins of the positives."""
        positives = self.examples.positives
        if proteins is None:
            proteins = np.isin(np.arange(len(self.network)), positives)
        drawn = negatives.sample(self.network, len(positives), kind, seed=seed, among=proteins)
        # Sorted like the negatives, so that the order within a pair cannot give its label away.
        return self.of(self.network, Examples.of(np.sort(positives, axis=1), drawn))

    def compact(self) -> Self:
        """Without the proteins that are in no example."""
        used, pairs = np.unique(self.examples.pairs, return_inverse=True)
        examples = Examples(pairs.reshape(-1, 2).astype(np.int32), self.examples.labels)
        known = {name: [getattr(self.network, name)[protein] for protein in used] for name in _ABOUT_PROTEINS}
        proteins = Network.of(edges=np.empty((0, 2), int), **known)
        return replace(self, network=joined_by(proteins, examples.positives), examples=examples)

    def shuffled(self, seed: int) -> Self:
        """The same pairs with their labels dealt out at random, on which only a leak beats chance."""
        examples = replace(
            self.examples, labels=np.random.default_rng(seed).permutation(self.examples.labels)
        )
        return replace(self, network=joined_by(self.network, examples.positives), examples=examples)

    def network_of(self, known: Examples) -> Network:
        """The network with no interaction but those in `known`."""
        pairs = self.examples.pairs
        self_interacting = self.network.self_interacting.copy()
        self_interacting[pairs[pairs[:, 0] == pairs[:, 1], 0]] = False
        self_interacting[known.positives[known.positives[:, 0] == known.positives[:, 1], 0]] = True
        network = self.network.keeping(among(self.network.edges, known.positives))
        return replace(network, self_interacting=self_interacting)

    def save(self, folder: Path) -> None:
        self.network.save(folder)
        pairs, labels = self.examples.pairs, self.examples.labels
        np.savez(folder / "examples.npz", pairs=pairs, labels=labels, splits=self.splits, folds=self.folds)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "examples.npz") as stored:
            examples = Examples(stored["pairs"], stored["labels"])
            return cls(Network.load(folder), examples, stored["splits"], stored["folds"])


def joined_by(proteins: Network, interactions: np.ndarray) -> Network:
    """The same proteins with other interactions, which may repeat and may join a protein to itself."""
    own = interactions[:, 0] == interactions[:, 1]
    return Network.of(
        edges=np.unique(np.sort(interactions[~own], axis=1), axis=0),
        self_interacting=np.isin(np.arange(len(proteins)), interactions[own]),
        taxon=proteins.taxon,
        **{name: getattr(proteins, name) for name in _ABOUT_PROTEINS},
    )
