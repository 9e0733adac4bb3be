"""The multimodal paper's classifier: a tower for each protein, a joint layer of 64 and one output."""

import numpy as np
import torch
from torch import nn

from ppigraph.ml import neural
from ppigraph.ml.examples import Examples

_TOWER, _JOINT = (128, 64), 64


class _Towers(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        # A layer over two towers side by side is the sum of one layer over each.
        self.first, self.second = (neural.stack(width, *_TOWER, _JOINT) for _ in range(2))
        self.output = nn.Linear(_JOINT, 1)

    def forward(self, firsts: torch.Tensor, seconds: torch.Tensor) -> torch.Tensor:
        return self.output(torch.relu(self.first(firsts) + self.second(seconds)))[:, 0]


def train(
    vectors: np.ndarray, examples: Examples, validation: Examples, seed: int, as_published: bool
) -> tuple[dict[str, np.ndarray], neural.History]:
    """The weights, and the curves of loss and accuracy."""
    if not as_published:
        examples = examples.in_both_orders()
    inputs = neural.tensor(vectors)
    firsts, seconds = torch.tensor(np.concatenate([examples.pairs, validation.pairs]).T, device=inputs.device)
    labels = neural.tensor(np.concatenate([examples.labels, validation.labels]))
    rows, watched = np.split(np.arange(len(labels)), [len(examples)])

    with neural.seeded(seed):
        module = _Towers(vectors.shape[1]).to(inputs.device)
        optimizer: torch.optim.Optimizer
        if as_published:
            optimizer, epochs, batch = torch.optim.SGD(module.parameters(), lr=0.01, fused=True), 50, 64
        else:
            optimizer, epochs, batch = torch.optim.Adam(module.parameters(), fused=True), 8, 256

        def measure(numbers: torch.Tensor) -> dict[str, torch.Tensor]:
            logits, truth = module(inputs[firsts[numbers]], inputs[seconds[numbers]]), labels[numbers]
            loss = nn.functional.binary_cross_entropy_with_logits(logits, truth)
            return {"loss": loss, "accuracy": ((logits > 0) == truth).float().mean()}

        curves = neural.train(
            module, optimizer, measure, rows=rows, validation=watched, epochs=epochs, batch=batch
        )
    return neural.arrays_of(module), curves


def contributions(vectors: np.ndarray, weights: dict[str, np.ndarray]) -> np.ndarray:
    """What each protein adds to the joint layer as the first of a pair, then as the second."""
    module, inputs = _Towers(vectors.shape[1]), neural.tensor(vectors)
    neural.with_arrays(module, weights)
    both = torch.hstack([module.first(inputs), module.second(inputs)]).cpu().numpy()
    return both * vectors.any(axis=1, keepdims=True)
