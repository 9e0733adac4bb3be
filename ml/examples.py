"""Pairs of proteins with known outcomes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ppigraph.ml.errors import ModelError


@dataclass(frozen=True, eq=False)
class Examples:
    pairs: np.ndarray  # (examples, 2) protein indices, in the order that their source lists them
    labels: np.ndarray  # (examples,) bool: True for an interaction

    @classmethod
    def of(cls, positives: np.ndarray, negatives: np.ndarray) -> Self:
        pairs = np.concatenate([positives, negatives])
        return cls(pairs, np.arange(len(pairs)) < len(positives))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(self.pairs[rows], self.labels[rows])

    @property
    def positives(self) -> np.ndarray:
        return self.pairs[self.labels]

    def check_both_labels(self, learner: str) -> None:
        if self.labels.all() or not self.labels.any():
            raise ModelError(f"{learner} needs both interacting and non-interacting pairs to learn from.")

    def swapped(self) -> Self:
        return type(self)(self.pairs[:, ::-1], self.labels)

    def in_both_orders(self) -> Self:
        return type(self)(np.concatenate([self.pairs, self.pairs[:, ::-1]]), np.tile(self.labels, 2))
