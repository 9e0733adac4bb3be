"""The learner that weighs the evidence: a few small neural networks whose log-odds are averaged."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import special

from ppigraph.ml.compiled import compiled, each

_WIDTHS = (96, 48)
_BATCH = 512
_KNEE = 0.97  # inputs are linear up to this quantile and logarithmic beyond
_RATE, _DECAY, _DROPOUT = 4e-3, 0.05, 0.1


class Examples(NamedTuple):
    features: np.ndarray  # (pairs, features)
    hidden: np.ndarray  # the label
    offsets: np.ndarray  # the log-odds that sampling the negatives added
    withheld: np.ndarray  # all edges of one protein were hidden, which raises the odds too


@dataclass(frozen=True)
class Judge:
    """Each array of weights starts with an axis for the networks; its last row is the bias."""

    used: np.ndarray  # the features that varied in training
    scale: np.ndarray
    centre: np.ndarray
    spread: np.ndarray
    first: np.ndarray
    second: np.ndarray
    last: np.ndarray

    @classmethod
    def fit(cls, examples: Examples, *, networks: int, epochs: int, seed: int) -> Self:
        used = np.flatnonzero(np.ptp(examples.features, axis=0))
        sample = examples.features[:: 1 + len(examples.features) // 50_000, used]
        typical = [np.quantile(column[column > 0], _KNEE) if column.any() else 1 for column in abs(sample.T)]
        scale = 1 / np.array(typical, np.float32)
        squashed = np.arcsinh(sample * scale)
        centre, spread = squashed.mean(axis=0), squashed.std(axis=0) + 0.05
        inputs = examples._replace(features=_standard(examples.features, used, scale, centre, spread))
        trained = each(
            lambda number: _train(inputs, epochs, np.random.default_rng([seed, number])), range(networks)
        )
        return cls(used, scale, centre, spread, *map(np.stack, zip(*trained, strict=True)))

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        inputs = self._inputs(features)
        members = zip(self.first, self.second, self.last, strict=True)
        total = sum(_layer(_layer(_layer(inputs, a, 0.0), b, 0.0), c, -np.inf)[:, 0] for a, b, c in members)
        return total / len(self.first)

    def contributions(self, features: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """Each feature's share of the log-odds gained over `reference`; the shares add up to that gain.

        This is the rescale rule of DeepLIFT (Shrikumar et al. 2017).
        """
        inputs, blank = self._inputs(features), self._inputs(reference)
        slopes = np.zeros_like(inputs)
        for *layers, last in zip(self.first, self.second, self.last, strict=True):
            here, there, gates = inputs, blank, []
            for weights in layers:
                before, before_blank = here @ weights[:-1] + weights[-1], there @ weights[:-1] + weights[-1]
                here, there = np.maximum(before, 0), np.maximum(before_blank, 0)
                change = before - before_blank
                gates.append((here - there) / np.where(change == 0, 1, change))
            slope = last[:-1].T
            for weights, gate in zip(layers[::-1], gates[::-1], strict=True):
                slope = (slope * gate) @ weights[:-1].T
            slopes += slope
        gains = np.zeros(features.shape, np.float32)
        gains[:, self.used] = slopes * (inputs - blank) / len(self.first)
        return gains

    def _inputs(self, features: np.ndarray) -> np.ndarray:
        return _standard(features, self.used, self.scale, self.centre, self.spread)


def _standard(
    features: np.ndarray, used: np.ndarray, scale: np.ndarray, centre: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    inputs = features.take(used, axis=1)
    inputs *= scale
    np.arcsinh(inputs, out=inputs)
    inputs -= centre
    inputs /= spread
    return inputs


@compiled
def _layer(inputs: np.ndarray, weights: np.ndarray, floor: float) -> np.ndarray:
    """A matrix product that, unlike BLAS, rounds a row the same way whichever rows come with it."""
    count = inputs.shape[1]
    out = np.empty((len(inputs), weights.shape[1]), np.float32)
    for row in range(len(inputs)):
        x, sums = inputs[row], out[row]
        for unit in range(len(sums)):
            sums[unit] = weights[count, unit]
        for at in range(0, count - 3, 4):
            a, b, c, d = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
            p, q, r, s = x[at], x[at + 1], x[at + 2], x[at + 3]
            for unit in range(len(sums)):
                sums[unit] += (p * a[unit] + q * b[unit]) + (r * c[unit] + s * d[unit])
        for at in range(count - count % 4, count):
            for unit in range(len(sums)):
                sums[unit] += x[at] * weights[at, unit]
        for unit in range(len(sums)):
            sums[unit] = max(sums[unit], np.float32(floor))
    return out


def _train(examples: Examples, epochs: int, rng: np.random.Generator) -> list[np.ndarray]:
    """AdamW on the logistic loss, with dropout of inputs, and a rate that warms up and then fades."""
    inputs, hidden, offsets, withheld = examples
    shapes = pairwise((inputs.shape[1], *_WIDTHS, 1))
    layers = [rng.uniform(-1, 1, (ins + 1, outs)).astype(np.float32) / ins**0.5 for ins, outs in shapes]
    bonus = np.zeros(1, np.float32)
    moments = [np.zeros((2, *weights.shape), np.float32) for weights in (*layers, bonus)]
    prior = np.float32(np.log(hidden.sum() / (~hidden).sum()) - np.median(offsets))
    masks = ((rng.random((8 * _BATCH, inputs.shape[1])) >= _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)
    batches = [
        b
        for _ in range(epochs)
        for b in np.array_split(rng.permutation(len(inputs)), 1 + len(inputs) // _BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        signals = [inputs[batch] * masks[rng.integers(7 * _BATCH) :][: len(batch)]]
        for weights in layers[:-1]:
            signals.append(np.maximum(signals[-1] @ weights[:-1] + weights[-1], 0))
        odds = (
            signals[-1] @ layers[-1][:-1, 0]
            + layers[-1][-1]
            + prior
            + offsets[batch]
            + 10 * bonus * withheld[batch]
        )
        error = ((special.expit(odds) - hidden[batch]) / len(batch)).astype(np.float32)[:, None]
        gradients = [10 * withheld[batch] @ error]
        for weights, signal in zip(layers[::-1], signals[::-1], strict=True):
            gradients.insert(0, np.vstack([signal.T @ error, error.sum(axis=0)]))
            if weights is not layers[0]:
                error = error @ weights[:-1].T * (signal > 0)
        done = step / len(batches)
        rate = _RATE * min(10 * done, (1 + np.cos(np.pi * done)) / 2)
        for weights, gradient, (mean, square) in zip((*layers, bonus), gradients, moments, strict=True):
            _adam(weights.ravel(), gradient.ravel(), mean.ravel(), square.ravel(), step, rate)
    layers[-1][-1] += prior
    return layers


@compiled
def _adam(
    weights: np.ndarray, gradient: np.ndarray, mean: np.ndarray, square: np.ndarray, step: int, rate: float
) -> None:
    stride = rate * np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
    for at in range(len(weights)):
        mean[at] += 0.1 * (gradient[at] - mean[at])
        square[at] += 0.001 * (gradient[at] ** 2 - square[at])
        weights[at] -= stride * mean[at] / (np.sqrt(square[at]) + 1e-8) + rate * _DECAY * weights[at]
