"""Everything that can be tested on a split: the models, the papers' baselines and the audit's controls."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ppigraph.ml import negatives
from ppigraph.ml.baselines import BASELINES, Baseline
from ppigraph.ml.classifier import PairClassifier
from ppigraph.ml.compiled import threads
from ppigraph.ml.errors import ModelError
from ppigraph.ml.examples import Examples
from ppigraph.ml.model import MODELS, Data, Model, model_class
from ppigraph.ml.network import Network
from ppigraph.ml.published.forest import side_by_side

# The multimodal paper's baselines, which learn from the same 192 numbers for each protein.
LEARNERS = {
    "nearest-neighbours": "sklearn.neighbors:KNeighborsClassifier",
    "decision-tree": "sklearn.tree:DecisionTreeClassifier",
    "random-forest": "sklearn.ensemble:RandomForestClassifier",
    "naive-bayes": "sklearn.naive_bayes:GaussianNB",
}
RANKERS = {name.lower(): name for name in BASELINES}
CONTROLS = ("protein-counts", "compartment-rule")
CONTENDERS = (*MODELS, *LEARNERS, *RANKERS, *CONTROLS)


# (kind of model, network) -> all that this kind needs
Provide = Callable[[str, Network], Data]


def check(name: str, settings: dict[str, Any]) -> None:
    if name in MODELS:
        build(name, 0, settings)
    elif name not in CONTENDERS:
        raise ModelError(f"There is no model called {name!r}; choose from {', '.join(CONTENDERS)}.")


def build(name: str, seed: int, settings: dict[str, Any]) -> Model:
    """One of MODELS, which is spared the settings that only pair classifiers have."""
    kind = model_class(name)
    spared = () if issubclass(kind, PairClassifier) else ("as_published", "validate", "negatives")
    return kind(seed=seed, **{key: value for key, value in settings.items() if key not in spared})


def reads_sequences(name: str) -> bool:
    """Whether a pair is beyond it unless both proteins have a sequence."""
    return name in LEARNERS or (name in MODELS and issubclass(model_class(name), PairClassifier))


@dataclass(frozen=True, eq=False)
class Contender:
    score: Callable[[np.ndarray], np.ndarray]
    # A ranker's scores have no natural cut, so it calls this share of the pairs: the training pairs' own.
    share: float | None = None
    classifier: PairClassifier | None = None

    def calls(self, scores: np.ndarray) -> np.ndarray:
        return scores > (
            0.5 if self.share is None or not len(scores) else np.quantile(scores, 1 - self.share)
        )


@dataclass(frozen=True, eq=False)
class Training:
    """One fold's training pairs, from which any contender can be fitted."""

    network: Network
    examples: Examples
    provide: Provide
    seed: int
    settings: dict[str, Any]

    def fit(self, name: str) -> Contender:
        self.examples.check_both_labels(name)
        share = float(self.examples.labels.mean())
        if name in LEARNERS:
            return self._learner(name)
        if name in RANKERS:
            return Contender(_of_two_proteins(Baseline(RANKERS[name], self.network).score), share)
        if name == "protein-counts":
            return self._protein_counts()
        if name == "compartment-rule":
            bits = negatives.compartment_bits(self.network)
            return Contender(lambda pairs: 1.0 - negatives.kept_apart(bits, pairs))
        model, data = build(name, self.seed, self.settings), self.provide(name, self.network)
        if isinstance(model, PairClassifier):
            return Contender(model.learn(data, self.examples).probability, classifier=model)
        return Contender(_of_two_proteins(model.fit(data).score), share)

    @cached_property
    def _vectors(self) -> np.ndarray:
        from ppigraph.ml.published import modalities

        data, as_published = self.provide("multimodal", self.network), bool(self.settings.get("as_published"))
        learnt, _ = modalities.learn(data, self.seed, as_published)
        return modalities.vectors(data, learnt, self.seed, as_published)

    def _learner(self, name: str) -> Contender:
        learner = pkgutil.resolve_name(LEARNERS[name])()
        wanted = {"n_neighbors": 2, "random_state": self.seed, "n_jobs": threads()}
        learner.set_params(**{key: value for key, value in wanted.items() if key in learner.get_params()})
        learner.fit(side_by_side(self._vectors, self.examples.pairs), self.examples.labels)
        return Contender(lambda pairs: learner.predict_proba(side_by_side(self._vectors, pairs))[:, 1])

    def _protein_counts(self) -> Contender:
        """No sequence and no network: only how often each protein is in positive and in negative pairs."""
        pairs, labels = self.examples.pairs, self.examples.labels
        size, prior = len(self.network), labels.mean()
        positive, negative = (np.bincount(pairs[rows].ravel(), minlength=size) for rows in (labels, ~labels))
        # Naive Bayes, with one imagined pair for each protein at the training pairs' balance.
        prior_odds = prior / (1 - prior)
        odds = (positive + prior) / (negative + 1 - prior)
        return Contender(lambda pairs: 1 - 1 / (1 + odds[pairs].prod(axis=1) / prior_odds))


def _of_two_proteins(score: Callable[[np.ndarray], np.ndarray]) -> Callable[[np.ndarray], np.ndarray]:
    """Network models know nothing of a protein with itself, so such a pair scores 0."""

    def scored(pairs: np.ndarray) -> np.ndarray:
        scores, two = np.zeros(len(pairs)), pairs[:, 0] != pairs[:, 1]
        scores[two] = score(pairs[two])
        return scores

    return scored
