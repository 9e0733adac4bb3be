"""The stacked auto-encoder that turns a protein's descriptors into its 64-wide sequence vector."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import nn

from ppigraph.ml import neural

LAYERS = (256, 128, 64)
WIDTH = LAYERS[-1]

# Very short or repetitive proteins lie so far out that they would own the loss.
_MOST_DEVIATIONS = 6
# Adam reaches a lower loss in this many batches than the paper's 50 epochs of SGD do.
_BATCHES, _BATCH = 400, 128


@dataclass(frozen=True, eq=False)
class Encoder:
    """The half that encodes. A row of zeros means "no sequence": it is not learnt from, and stays zero."""

    arrays: dict[str, np.ndarray]  # the columns' mean and scale, and the layers' weights

    @classmethod
    def fit(
        cls, descriptors: np.ndarray, *, seed: int, as_published: bool = False
    ) -> tuple[Self, neural.History]:
        known = descriptors[descriptors.any(axis=1)]
        spread = known.std(axis=0)
        scaling = {"mean": known.mean(axis=0), "scale": np.where(spread > 1e-12, spread, 1)}
        inputs = cls(scaling)._standardised(known)
        rows, validation = neural.split_off_validation(len(known), seed)

        with neural.seeded(seed):
            widths = (descriptors.shape[1], *LAYERS)
            module = nn.Sequential(neural.stack(*widths), neural.stack(*widths[::-1])).to(neural.device())
            optimizer: torch.optim.Optimizer
            if as_published:
                optimizer = torch.optim.SGD(module.parameters(), lr=0.01, momentum=0.9, fused=True)
                epochs, batch = 50, 64
            else:
                optimizer = torch.optim.Adam(module.parameters(), lr=0.002, fused=True)
                epochs, batch = min(50, -(-_BATCHES * _BATCH // len(rows))), _BATCH

            def measure(numbers: torch.Tensor) -> dict[str, torch.Tensor]:
                return {"loss": nn.functional.mse_loss(module(inputs[numbers]), inputs[numbers])}

            history = neural.train(
                module, optimizer, measure, rows=rows, validation=validation, epochs=epochs, batch=batch
            )
        return cls(scaling | neural.arrays_of(module[0])), history

    def _standardised(self, descriptors: np.ndarray) -> torch.Tensor:
        deviations = (descriptors - self.arrays["mean"]) / self.arrays["scale"]
        return neural.tensor(deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS))

    def __call__(self, descriptors: np.ndarray) -> np.ndarray:
        layers = neural.with_arrays(neural.stack(descriptors.shape[1], *LAYERS), self.arrays)
        vectors = layers(self._standardised(descriptors)).cpu().numpy()
        return vectors * descriptors.any(axis=1, keepdims=True)


def encode(descriptors: np.ndarray, *, seed: int) -> np.ndarray:
    """Fit an auto-encoder to `descriptors` and give their (rows, 64) float32 vectors."""
    if not descriptors.any():
        return np.zeros((len(descriptors), WIDTH), np.float32)
    encoder, _ = Encoder.fit(descriptors, seed=seed)
    return encoder(descriptors)
