"""The two-tower network on sequence and walk vectors of Zhang & Kabuka 2019."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from ppigraph.ml.classifier import PairClassifier
from ppigraph.ml.compiled import compiled
from ppigraph.ml.examples import Examples
from ppigraph.ml.model import Data
from ppigraph.ml.ranking import among


class Multimodal(PairClassifier):
    """With `validate`, a tenth of the examples is kept out of the walks and the training.

    `vectors` holds what each protein adds to the joint layer as the first of a pair, and as the second, so
    scoring needs neither the towers nor torch.
    """

    kind = "multimodal"
    needs = frozenset({"walks"})
    basis = "their sequences and their places in random walks"
    published_negatives = "compartment"

    def _learn(self, data: Data, examples: Examples) -> None:
        from ppigraph.ml import neural
        from ppigraph.ml.published import modalities, towers

        watched = np.zeros(len(examples), bool)
        if self.settings.get("validate"):
            watched = among(
                examples.pairs, examples.pairs[neural.split_off_validation(len(examples), self.seed)[1]]
            )
            unwatched = ~among(data.network.edges, examples.pairs[watched])
            data = replace(data, network=data.network.keeping(unwatched))
        fitted, validation = examples[~watched], examples[watched]

        learnt, self.curves["auto-encoder"] = modalities.learn(data, self.seed, self.as_published)
        inputs = modalities.vectors(data, learnt, self.seed, self.as_published)
        weights, self.curves["classifier"] = towers.train(
            inputs, fitted, validation, self.seed, self.as_published
        )
        self.learnt = learnt | weights
        self.vectors = towers.contributions(inputs, self.learnt)

    def _vectors_for(self, data: Data) -> np.ndarray:
        from ppigraph.ml.published import modalities, towers

        return towers.contributions(
            modalities.vectors(data, self.learnt, self.seed, self.as_published), self.learnt
        )

    def _in_order(self, pairs: np.ndarray) -> np.ndarray:
        sums = _joint_layer(self.vectors, pairs.astype(np.int64), self.learnt["output.weight"][0])
        return expit(sums + self.learnt["output.bias"])


@compiled
def _joint_layer(vectors: np.ndarray, pairs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    sums, width = np.empty(len(pairs)), len(weights)
    for row in range(len(pairs)):
        first, second, total = vectors[pairs[row, 0], :width], vectors[pairs[row, 1], width:], 0.0
        for unit in range(width):
            total += max(first[unit] + second[unit], np.float32(0)) * weights[unit]
        sums[row] = total
    return sums
