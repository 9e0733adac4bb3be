"""The learner that weighs the evidence: a few small neural networks whose log-odds are averaged."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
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
    pairs: np.ndarray
    features: np.ndarray  # (pairs, features)
    hidden: np.ndarray  # the label
    offsets: np.ndarray  # the log-odds that sampling the negatives added
    withheld: np.ndarray  # all edges of one protein were hidden, which raises the odds too

    @classmethod
    def joined(cls, parts: Iterable["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def only(self, mask: np.ndarray) -> "Examples":
        return Examples(*(column[mask] for column in self))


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
    def untrained(cls, examples: Examples, networks: int, seed: int) -> Self:
        used = np.flatnonzero(np.ptp(examples.features, axis=0))
        sample = examples.features[:: 1 + len(examples.features) // 50_000, used]
        knees = [np.quantile(column[column > 0], _KNEE) if column.any() else 1 for column in abs(sample.T)]
        scale = 1 / np.array(knees, np.float32)
        squashed, rng = np.arcsinh(sample * scale), np.random.default_rng(seed)
        layers = [
            rng.uniform(-1, 1, (networks, ins + 1, outs)).astype(np.float32) / max(ins, 1) ** 0.5
            for ins, outs in pairwise((len(used), *_WIDTHS, 1))
        ]
        layers[-1][:, -1] = np.log(examples.hidden.mean()) - np.median(examples.offsets)
        return cls(used, scale, squashed.mean(axis=0), squashed.std(axis=0) + 0.05, *layers)

    def trained(self, examples: Examples, epochs: int, seed: int) -> Self:
        """A copy that has learnt on from here."""
        inputs = examples._replace(features=self._inputs(examples.features))
        first, second, last = self.first.copy(), self.second.copy(), self.last.copy()

        def train(member: int) -> None:
            layers = [first[member], second[member], last[member]]
            _train(layers, inputs, epochs, np.random.default_rng([seed, member]))

        each(train, range(len(first)))
        return replace(self, first=first, second=second, last=last)

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        inputs = self._inputs(features)
        total = np.zeros(len(inputs), np.float32)
        for first, second, last in zip(self.first, self.second, self.last, strict=True):
            total += _layer(_layer(_layer(inputs, first, 0.0), second, 0.0), last, -np.inf)[:, 0]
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
        inputs = features.take(self.used, axis=1)
        inputs *= self.scale
        np.arcsinh(inputs, out=inputs)
        inputs -= self.centre
        inputs /= self.spread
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


def _train(layers: list[np.ndarray], examples: Examples, epochs: int, rng: np.random.Generator) -> None:
    """AdamW on the logistic loss, in place, with dropout of inputs, and a rate that warms up and fades."""
    _, inputs, hidden, offsets, withheld = examples
    bonus = np.zeros(1, np.float32)  # for withheld proteins; it counts tenfold, so as to settle quickly
    moments = [np.zeros((2, *weights.shape), np.float32) for weights in (*layers, bonus)]
    masks = ((rng.random((8 * _BATCH, inputs.shape[1])) >= _DROPOUT) / (1 - _DROPOUT)).astype(np.float32)
    batches = [
        b
        for _ in range(epochs)
        for b in np.array_split(rng.permutation(len(inputs)), 1 + len(inputs) // _BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        signals = [inputs.take(batch, axis=0)]
        signals[0] *= masks[rng.integers(7 * _BATCH) :][: len(batch)]
        for weights in layers[:-1]:
            signals.append(np.maximum(signals[-1] @ weights[:-1] + weights[-1], 0))
        odds = (
            signals[-1] @ layers[-1][:-1, 0] + layers[-1][-1] + offsets[batch] + 10 * bonus * withheld[batch]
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


@compiled
def _adam(
    weights: np.ndarray, gradient: np.ndarray, mean: np.ndarray, square: np.ndarray, step: int, rate: float
) -> None:
    stride = rate * np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
    for at in range(len(weights)):
        mean[at] += 0.1 * (gradient[at] - mean[at])
        square[at] += 0.001 * (gradient[at] ** 2 - square[at])
        weights[at] -= stride * mean[at] / (np.sqrt(square[at]) + 1e-8) + rate * _DECAY * weights[at]
