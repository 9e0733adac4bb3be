"""The random forest on mutual information and autocorrelation of Ding, Tang & Guo 2016."""

from typing import ClassVar

import numpy as np

from ppigraph.ml.classifier import PairClassifier
from ppigraph.ml.descriptors.sets import LAGS, column_names, describe
from ppigraph.ml.examples import Examples
from ppigraph.ml.model import Data
from ppigraph.ml.published.forest import Forest

# The paper's subsets of its descriptors, by the start of the columns' names.
FEATURES = {
    "all": ("mmi", "nmbac"),
    "mmi": ("mmi",),
    "nmbac": ("nmbac",),
    "pairs": ("mmi_pair", "mmi_group"),
    "triples": ("mmi_triple", "mmi_group"),
}

_FEATURES_PER_SPLIT = 25
_PUBLISHED_TREES, _TREES = 500, 200
_MOST_ROWS_PER_TREE = 20_000  # keeps the product's training time level as the network grows


class MmiForest(PairClassifier):
    kind = "mmi-forest"
    basis = "their sequences alone"
    grid_is_exact = True
    choices: ClassVar = {"trees": range(1, 5001), "features": tuple(FEATURES), "lags": range(1, 101)}

    def _vectors_for(self, data: Data) -> np.ndarray:
        subset, lags = self.settings.get("features", "all"), self.settings.get("lags", LAGS)
        wanted = [name.startswith(FEATURES[subset]) for name in column_names("mmi", lags=lags)]
        return np.ascontiguousarray(describe(data.network.sequences, "mmi", lags=lags)[:, wanted], np.float32)

    def _learn(self, data: Data, examples: Examples) -> None:
        self.vectors = self._vectors_for(data)
        if not self.as_published:
            examples = examples.in_both_orders()
        forest = Forest.grow(
            self.vectors,
            examples.pairs,
            examples.labels,
            n_estimators=self.settings.get("trees", _PUBLISHED_TREES if self.as_published else _TREES),
            max_features=_FEATURES_PER_SPLIT,
            max_samples=None if self.as_published else min(len(examples), _MOST_ROWS_PER_TREE),
            random_state=self.seed,
        )
        self.learnt = forest._asdict()

    @property
    def _forest(self) -> Forest:
        return Forest(*(self.learnt[name] for name in Forest._fields))

    def _in_order(self, pairs: np.ndarray) -> np.ndarray:
        return self._forest.score(self.vectors, pairs)

    def _grid(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        return self._forest.grid(self.vectors[firsts], self.vectors[seconds])
