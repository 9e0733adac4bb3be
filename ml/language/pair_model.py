"""A sequence-only pair model: it learns a space in which the vectors of interacting proteins lie close.

Kernel features of each protein's language vector are projected on the few directions along which interacting
pairs agree more than the other pairs do. That is a closed form, so there are no epochs and no early stopping.
"""

import numpy as np
from scipy import linalg, sparse
from scipy.special import expit

from ppigraph.ml.classifier import PairClassifier
from ppigraph.ml.errors import ModelError
from ppigraph.ml.examples import Examples
from ppigraph.ml.language.whitening import Whitening, unit
from ppigraph.ml.model import Data

# Chosen on the validation split of Bernett et al.'s benchmark.
_LANDMARKS, _SHARPNESS = 2000, 2.0
_RIDGE = 1.0
_DIRECTIONS = 30
_PLAIN_WEIGHT = 0.5  # of the plain likeness of two proteins, beside that in the learnt space


class LanguagePairModel(PairClassifier):
    """The dot product of two rows of `vectors` is the pair's closeness."""

    kind = "esm-pair"
    needs = frozenset({"language"})
    basis = "a language model's reading of their sequences"

    def _learn(self, data: Data, examples: Examples) -> None:
        from sklearn.linear_model import LogisticRegression

        proteins, places = np.unique(examples.pairs, return_inverse=True)
        language = _language_of(data)[proteins]
        whitening = Whitening.of(language)
        plain = whitening(language)
        landmarks = np.random.default_rng(self.seed).permutation(plain)[:_LANDMARKS]
        directions = _directions(plain, landmarks, places.reshape(-1, 2), examples.labels)
        self.learnt = whitening._asdict() | {"landmarks": landmarks, "directions": directions}
        self.vectors = self._vectors_for(data)
        line = LogisticRegression().fit(self._closeness(examples.pairs)[:, None], examples.labels)
        self.learnt["line"] = np.array([line.coef_[0, 0], line.intercept_[0]], np.float32)

    def _vectors_for(self, data: Data) -> np.ndarray:
        language = _language_of(data)
        whitening = Whitening(*(self.learnt[name] for name in Whitening._fields))
        if language.shape[1] != len(whitening.mean):
            raise ModelError("This model was trained with another language model. Give the same one.")
        plain = whitening(language)
        learnt = unit(_kernel(plain, self.learnt["landmarks"]) @ self.learnt["directions"])
        return np.c_[learnt, _PLAIN_WEIGHT**0.5 * plain] * language.any(axis=1, keepdims=True)

    def _closeness(self, pairs: np.ndarray) -> np.ndarray:
        chunks = np.array_split(pairs, len(pairs) // 4096 + 1)
        return np.concatenate(
            [np.vecdot(self.vectors[each[:, 0]], self.vectors[each[:, 1]]) for each in chunks]
        )

    def _in_order(self, pairs: np.ndarray) -> np.ndarray:
        return self._probability_at(self._closeness(pairs))

    def _grid(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        return self._probability_at(self.vectors[firsts] @ self.vectors[seconds].T)

    def _probability_at(self, closeness: np.ndarray) -> np.ndarray:
        slope, intercept = self.learnt["line"]
        return expit(slope * closeness + intercept)


def _language_of(data: Data) -> np.ndarray:
    if data.language is None:
        raise ModelError("esm-pair needs a language model. Add --language-model facebook/esm2_t6_8M_UR50D.")
    return data.language


def _kernel(proteins: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    return np.exp(_SHARPNESS * (proteins @ landmarks.T - 1))


def _directions(
    plain: np.ndarray, landmarks: np.ndarray, pairs: np.ndarray, labels: np.ndarray
) -> np.ndarray:
    """(landmarks, directions): from a protein's likeness to the landmarks to its learnt place."""
    size = len(plain)
    # Each class gets the same total weight, or the commoner one would decide every direction.
    signs = np.where(labels, 0.5 / labels.mean(), -0.5 / (1 - labels.mean())).astype(np.float32)
    votes = sparse.csr_array((signs, tuple(pairs.T)), shape=(size, size))
    uses = np.bincount(pairs.ravel(), minlength=size)
    likeness = _kernel(plain, landmarks)
    weighted = likeness * np.sqrt(uses / uses.mean())[:, None]
    # The last term keeps identical sequences among the landmarks from making this singular.
    spread = weighted.T @ weighted + _RIDGE * _kernel(landmarks, landmarks) + 1e-3 * np.eye(len(landmarks))
    agreement = (likeness.T @ (votes @ likeness)).astype(float)
    strongest = max(0, len(landmarks) - _DIRECTIONS), len(landmarks) - 1
    strengths, directions = linalg.eigh(agreement + agreement.T, spread, subset_by_index=strongest)
    return (directions * np.sqrt(strengths.clip(0))).astype(np.float32)
