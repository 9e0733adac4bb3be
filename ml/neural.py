"""What the torch networks share: the device, seeding, the training loop and weights as plain arrays."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import torch
from torch import nn

# Curves by name, such as "loss" and "validation_loss", with one value for each epoch.
History = dict[str, list[float]]


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def tensor(values: np.ndarray) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32, device=device())


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Make weights, dropout and batches repeatable, and leave the caller's random state alone."""
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        yield


def stack(*widths: int) -> nn.Sequential:
    """Fully connected layers with a ReLU between each two, and none after the last."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layer = nn.Linear(inputs, outputs)
        # torch's own start shrinks the signal at each layer, which plain SGD is slow to undo.
        nn.init.xavier_uniform_(layer.weight)
        nn.init.zeros_(layer.bias)
        layers += [layer, nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def train(
    module: nn.Module,
    optimizer: torch.optim.Optimizer,
    measure: Callable[[torch.Tensor], Mapping[str, torch.Tensor]],
    *,
    rows: np.ndarray,
    validation: np.ndarray,
    epochs: int,
    batch: int,
) -> History:
    """Minimise the "loss" among the means that `measure` gives for some row numbers, and record them all."""
    history: History = {}
    fitted, watched = (torch.tensor(numbers, device=device()) for numbers in (rows, validation))
    for _ in range(epochs):
        module.train()
        means: dict[str, torch.Tensor] = {}
        for numbers in fitted[torch.randperm(len(fitted))].split(batch):
            measured = measure(numbers)
            optimizer.zero_grad()
            measured["loss"].backward()
            optimizer.step()
            for name, value in measured.items():
                means[name] = means.get(name, 0) + value.detach() * (len(numbers) / len(fitted))
        module.eval()
        if len(watched):
            with torch.no_grad():
                means |= {f"validation_{name}": value for name, value in measure(watched).items()}
        for name, value in means.items():
            history.setdefault(name, []).append(float(value))
    return history


def split_off_validation(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Row numbers to fit on, and the tenth that is only watched."""
    order = np.random.default_rng(seed).permutation(count)
    return order[count // 10 :], order[: count // 10]


def arrays_of(module: nn.Module) -> dict[str, np.ndarray]:
    return {name: values.cpu().numpy() for name, values in module.state_dict().items()}


def with_arrays(module: nn.Module, arrays: Mapping[str, np.ndarray]) -> nn.Module:
    """`module` with the weights that `arrays_of` gave, ready to be applied."""
    module.load_state_dict({name: torch.tensor(arrays[name]) for name in module.state_dict()})
    return module.to(device()).eval().requires_grad_(False)
