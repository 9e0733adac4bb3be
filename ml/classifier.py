"""Models that tell interacting pairs from negatives, by a vector for each of the two proteins."""

import json
import logging
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import logit

from ppigraph.ml import negatives, ranking
from ppigraph.ml.baselines import Baseline
from ppigraph.ml.compiled import spans
from ppigraph.ml.errors import ModelError
from ppigraph.ml.examples import Examples
from ppigraph.ml.model import Data, Model, load_model
from ppigraph.ml.network import Network, pair_codes
from ppigraph.ml.ranker import calibration

log = logging.getLogger(__name__)

_SHARED_CHOICES: dict[str, Sequence[Any]] = {
    "negatives": negatives.KINDS,
    "as_published": (True, False),
    "validate": (True, False),
}
_FEWEST_EDGES = 50
_MOST_POSITIVES = 50_000
_PROTEINS_PER_SIDE = 5_000
_BEST_PER_BLOCK, _BEST_PER_PROTEIN = 400_000, 10


class PairClassifier(Model):
    """A subclass gives `_learn`, `_vectors_for` and `_in_order`, and may speed `_grid` up.

    Two settings are for evaluation. `as_published` trains on pairs in their listed order, and makes
    `probability` depend on that order; `score` never does. `validate` asks for validation `curves`.
    """

    basis: ClassVar[str]  # what the model sees, for `reasons`
    choices: ClassVar[dict[str, Sequence[Any]]] = {}  # a subclass's own settings, and the values of each
    published_negatives: ClassVar[str] = "random"
    grid_is_exact: ClassVar[bool] = False  # whether `_grid` gives the very numbers that `_in_order` does

    vectors: np.ndarray  # (proteins, width) float32; zeros where nothing is known of a protein
    learnt: dict[str, np.ndarray]  # all that `_in_order` and `_vectors_for` need besides

    def __init__(self, *, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed=seed, **settings)
        self._check_settings()
        self.as_published = bool(settings.get("as_published"))
        self.curves: dict[str, dict[str, list[float]]] = {}  # by network, then by curve, then by epoch

    def _check_settings(self) -> None:
        known = _SHARED_CHOICES | self.choices
        for name, value in self.settings.items():
            if name not in known:
                raise ModelError(f"{self.kind} has no setting {name!r}; it has {', '.join(known)}.")
            values = known[name]
            if type(value) is not type(values[0]) or value not in values:
                wanted = f"{values[0]} to {values[-1]:,}" if isinstance(values, range) else json.dumps(values)
                raise ModelError(f"The setting {name} takes {wanted}, not {value!r}.")

    @abstractmethod
    def _learn(self, data: Data, examples: Examples) -> None:
        """Set `vectors` and `learnt`."""

    @abstractmethod
    def _vectors_for(self, data: Data) -> np.ndarray:
        """The vectors of other proteins than those that were learnt from."""

    @abstractmethod
    def _in_order(self, pairs: np.ndarray) -> np.ndarray:
        """Each pair's float32 probability in the order given, at the training examples' balance."""

    def _grid(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """`_in_order` for every protein in `firsts` with every one in `seconds`."""
        return np.array([self._in_order(np.c_[np.full(len(seconds), first), seconds]) for first in firsts])

    def parts(self, data: Data) -> int:
        if (edges := len(data.network.edges)) < _FEWEST_EDGES:
            raise ModelError(
                f"{self.kind} needs {_FEWEST_EDGES} interactions within one species, and has {edges}."
            )
        return 2

    def prepare(self, data: Data, part: int, folder: Path) -> None:
        """Part 0 is judged and calibrated on a hidden tenth of the edges; part 1 learns from them all."""
        model = type(self)(seed=self.seed, **self.settings)
        if part == 0:
            rest, hidden = ranking.hide(data.network, self.seed)
            model.learn(replace(data, network=rest))._check(hidden)
        else:
            model.learn(data)
        model.save(folder / str(part))

    def _check(self, hidden: np.ndarray) -> None:
        pairs, support = ranking.predictions(self)
        log_odds, hit = _log_odds(support), ranking.among(pairs, hidden)
        # The line is drawn towards leaving its input as it is, so that input must be about right already.
        best = np.argsort(-log_odds)[: 10 * len(hidden)]
        shift = logit((hit[best].sum() + 0.5) / (len(best) + 1)) - log_odds[best].mean()
        slope, intercept = calibration.fit_line(log_odds + shift, hit, len(hidden))
        self.learnt["calibration"] = np.array([slope, slope * shift + intercept])
        self.metrics = {
            **ranking.judge(pairs, support, hidden, self.seed),
            "baselines": {
                name: Baseline(name, self.network).judge(hidden, self.seed)["ap"] for name in ("L3", "MPS")
            },
            **calibration.tables(self._calibrated(support), hit, of_missing=True),
        }

    def finish(self, data: Data, folder: Path) -> None:
        checked, final = (load_model(folder / str(part)) for part in range(2))
        assert isinstance(checked, PairClassifier) and isinstance(final, PairClassifier)
        self.network, self.vectors, self.metrics = data.network, final.vectors, checked.metrics
        self.learnt = final.learnt | {"calibration": checked.learnt["calibration"]}

    def learn(self, data: Data, examples: Examples | None = None) -> Self:
        """Train once, with no check and no calibration; by default on the edges and drawn negatives."""
        examples = self._examples(data.network) if examples is None else examples
        examples.check_both_labels(self.kind)
        self.network = data.network
        self._learn(data, examples)
        return self

    def _examples(self, network: Network) -> Examples:
        sequenced = np.array([bool(sequence) for sequence in network.sequences])
        positives = network.edges[sequenced[network.edges].all(axis=1)]
        if not len(positives):
            raise ModelError(f"{self.kind} needs sequences, and no interaction has both. Add a FASTA file.")
        positives = np.random.default_rng(self.seed).permutation(positives)[:_MOST_POSITIVES]
        if len(positives) < len(network.edges):
            log.info(
                f"{self.kind} learns from {len(positives):,} of {len(network.edges):,} interactions: "
                f"it needs both sequences, and takes {_MOST_POSITIVES:,} at most."
            )
        kind = self.settings.get("negatives", self.published_negatives if self.as_published else "random")
        drawn = negatives.sample(network, len(positives), kind, seed=self.seed, among=sequenced)
        return Examples.of(positives, drawn)

    def probability(self, pairs: np.ndarray) -> np.ndarray:
        """What evaluation cuts at one half: uncalibrated, and in the listed order if `as_published`."""
        return self._in_order(pairs) if self.as_published else self._support(pairs)

    @property
    def _known(self) -> np.ndarray:
        return np.asarray(self.vectors.any(axis=1))

    def _support(self, pairs: np.ndarray) -> np.ndarray:
        both = self._in_order(np.concatenate([pairs, pairs[:, ::-1]])).reshape(2, -1)
        return (both[0] + both[1]) / 2 * self._known[pairs].all(axis=1)

    def applied_to(self, data: Data) -> Self:
        applied = type(self)(seed=self.seed, **self.settings)
        applied.network, applied.learnt, applied.metrics = data.network, self.learnt, self.metrics
        applied.vectors = self._vectors_for(data)
        return applied

    def score(self, pairs: np.ndarray) -> np.ndarray:
        return self._calibrated(self._support(pairs))

    def _calibrated(self, support: np.ndarray) -> np.ndarray:
        line = self.learnt.get("calibration")
        return support if line is None else calibration.chances_of_missing(_log_odds(support), line)

    def _tiles(self) -> list[tuple[np.ndarray, ...]]:
        size = len(self.network)
        sides = np.array_split(np.arange(size), -(-size // _PROTEINS_PER_SIDE))
        return list(combinations_with_replacement(sides, 2))

    def blocks(self) -> int:
        return len(self._tiles())

    def predict(self, block: int) -> tuple[np.ndarray, np.ndarray]:
        firsts, seconds = self._tiles()[block]
        support = self._grid(firsts, seconds)
        support += (support if firsts is seconds else self._grid(seconds, firsts)).T
        support /= 2
        blank = ~self._known
        support[blank[firsts]] = support[:, blank[seconds]] = 0
        support[self.network.adjacency[firsts][:, seconds].nonzero()] = -1
        if firsts is seconds:
            np.fill_diagonal(support, -1)

        cells = np.concatenate(
            [_best_cells(support), _best_of_rows(support), _best_of_rows(support.T)[:, ::-1]]
        )
        cells = cells[support[tuple(cells.T)] >= 0]
        pairs = np.sort(np.c_[firsts[cells[:, 0]], seconds[cells[:, 1]]], axis=1)
        _, distinct = np.unique(pair_codes(pairs, len(self.network)), return_index=True)
        pairs, found = pairs[distinct].astype(np.int32), support[tuple(cells[distinct].T)]
        return pairs, self._calibrated(found) if self.grid_is_exact else self.score(pairs)

    def reasons(self, pairs: np.ndarray) -> list[str]:
        labels, degrees, known = self.network.labels, self.network.degrees, self._known
        sentences = []
        for (a, b), support in zip(np.sort(pairs, axis=1), self._support(pairs), strict=True):
            if known[a] and known[b]:
                sentences.append(
                    f"Rated {support:.2f} out of 1 from {self.basis}; this model cannot point to specific "
                    f"evidence (known partners: {degrees[a]} for {labels[a]}, {degrees[b]} for {labels[b]})."
                )
            else:
                sentences.append(
                    f"{labels[b if known[a] else a]} has no sequence, so this model has nothing to go on."
                )
        return sentences

    def _save_fitted(self, folder: Path) -> None:
        np.save(folder / "vectors.npy", self.vectors)
        np.savez(folder / "learnt.npz", allow_pickle=False, **self.learnt)

    def _load_fitted(self, folder: Path) -> None:
        self.vectors = np.load(folder / "vectors.npy")
        with np.load(folder / "learnt.npz") as stored:
            self.learnt = dict(stored)


def _log_odds(support: np.ndarray) -> np.ndarray:
    """Damped, since a classifier is far surer of its best pairs than they deserve."""
    return 0.3 * logit(0.001 + 0.998 * support.astype(float))


def _best_cells(matrix: np.ndarray) -> np.ndarray:
    count = min(_BEST_PER_BLOCK, matrix.size)
    return np.c_[np.unravel_index(np.argpartition(matrix, -count, axis=None)[-count:], matrix.shape)]


def _best_of_rows(matrix: np.ndarray) -> np.ndarray:
    count = min(_BEST_PER_PROTEIN, matrix.shape[1])
    best = [np.argpartition(matrix[rows], -count)[:, -count:] for rows in spans(len(matrix), 256)]
    return np.c_[np.arange(len(matrix)).repeat(count), np.concatenate(best).ravel()]
