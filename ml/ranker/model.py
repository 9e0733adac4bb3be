"""The default model. It learns from edges that it hides from itself, and is measured on another tenth."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
import psutil
from scipy import special

from ppigraph.ml import ranking
from ppigraph.ml.baselines import Baseline
from ppigraph.ml.compiled import each, spans
from ppigraph.ml.errors import ModelError
from ppigraph.ml.model import Data, Model
from ppigraph.ml.network import Network
from ppigraph.ml.ranker import calibration, folds, survey
from ppigraph.ml.ranker.evidence import Evidence
from ppigraph.ml.ranker.features import Group
from ppigraph.ml.ranker.judge import Examples, Judge
from ppigraph.ml.ranker.reasons import Foreigners, Witness

MIN_INTERACTIONS, MAX_PROTEINS = 200, 100_000
_MOST = {"folds": folds.MOST_FOLDS, "epochs": 100, "networks": 16}
_BATCH = 500_000  # a batch explores each of its proteins afresh, so a large one is cheaper for each pair
_EPOCHS = 3
_RESCORED = 125_000  # the most promising candidates hold the best, so calibration need not score them all
_FEW_EDGES = 10_000  # with more, one network is about as steady as the next

_backgrounds: WeakKeyDictionary[Data, dict[int, survey.Tables]] = WeakKeyDictionary()


def _read_fold(path: Path) -> Examples:
    with np.load(path) as stored:
        return Examples(*stored.values())


def _judged(
    evidence: Evidence, pairs: np.ndarray, judge: Callable[[np.ndarray], np.ndarray]
) -> Iterator[np.ndarray]:
    """What `judge` makes of the pairs' features, piece by piece and in order."""
    for rows in spans(len(pairs), _BATCH):
        batch = pairs[rows]
        yield from each(judge, np.split(evidence.features(batch), range(1024, len(batch), 1024)))


def _check_size(network: Network) -> None:
    if len(network.edges) < MIN_INTERACTIONS:
        raise ModelError(
            f"The ranker needs {MIN_INTERACTIONS} interactions between two proteins of one species, "
            f"and has {len(network.edges)}. Load more of them, or those of a related species."
        )
    if len(network) > MAX_PROTEINS:
        raise ModelError(
            f"The ranker takes {MAX_PROTEINS:,} proteins of one species at most, not {len(network):,}. "
            "Load a reference proteome, with one sequence for each gene."
        )
    needed = 4 * survey.ease_size(network) ** 2 + 4000 * len(network.edges[:500_000])
    memory = psutil.virtual_memory().total
    if needed > memory:
        raise ModelError(
            f"Training on {len(network.edges):,} interactions needs about {needed / 1e9:.0f} GB of memory, "
            f"and this machine has {memory / 1e9:.0f}. Use a larger one, or load fewer of them."
        )


class Ranker(Model):
    """The settings `folds`, `epochs` and `networks` follow the number of edges unless given."""

    kind = "ranker"
    needs = frozenset({"homology"})

    evidence: Evidence
    foreigners: Foreigners
    judge: Judge
    line: np.ndarray

    def __init__(self, *, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed=seed, **settings)
        for name, value in settings.items():
            if name not in _MOST:
                raise ModelError(f"The ranker has no setting {name!r}; choose from {', '.join(_MOST)}.")
            if type(value) is not int or not 1 <= value <= _MOST[name]:
                raise ModelError(f"{name} must be a whole number from 1 to {_MOST[name]}, not {value!r}.")

    def parts(self, data: Data) -> int:
        _check_size(data.network)
        edges = len(data.network.edges)
        return int(np.clip(self.settings.get("folds", round(900 / edges**0.5)), 1, folds.MOST_FOLDS))

    def _held_out(self, data: Data) -> tuple[Network, np.ndarray, survey.Tables]:
        """What is visible while learning, the edges that are not, and the background that all folds share."""
        visible, hidden = ranking.hide(data.network, self.seed)
        kept = _backgrounds.setdefault(data, {})
        if self.seed not in kept:
            kept[self.seed] = survey.background(replace(data, network=visible))
        return visible, hidden, kept[self.seed]

    def prepare(self, data: Data, part: int, folder: Path) -> None:
        visible, _, background = self._held_out(data)
        np.savez(folder / f"fold-{part}.npz", *folds.examples(visible, background, part, self.seed))

    def finish(self, data: Data, folder: Path) -> None:
        expected = self._learn(data, [folder / f"fold-{part}.npz" for part in range(self.parts(data))])
        self._survey(data, survey.topology(data.network))
        self.candidates, promise = self.evidence.candidates()
        likeliest = self.candidates[np.argsort(-promise, kind="stable")[: _RESCORED + 3 * len(expected)]]
        self.line = calibration.match_line(self._log_odds(self.evidence, likeliest), expected)

    def _learn(self, data: Data, files: list[Path]) -> np.ndarray:
        """Learn from the folds, take the held-out figures, and only then learn from those edges too.

        Gives the chances that the test found for the best pairs that are still unknown.
        """
        visible, hidden, background = self._held_out(data)
        baselines = {name: Baseline(name, visible).judge(hidden, self.seed)["ap"] for name in ("L3", "MPS")}
        evidence = Evidence(visible, background | survey.topology(visible))
        examples = Examples.joined(map(_read_fold, files))
        # However small the network, the learner needs some hundred steps to settle.
        epochs = self.settings.get("epochs", max(_EPOCHS, 1 + 100_000 // len(examples.pairs)))
        networks = self.settings.get("networks", 4 if len(data.network.edges) < _FEW_EDGES else 2)
        self.judge = Judge.untrained(examples, networks, self.seed).trained(examples, epochs, self.seed)

        pairs, promise = evidence.candidates()
        log_odds, hit = self._log_odds(evidence, pairs), ranking.among(pairs, hidden)
        line = calibration.fit_line(log_odds, hit, len(hidden))
        tables = calibration.tables(calibration.chances_of_missing(log_odds, line), hit, of_missing=True)
        self.metrics = {**ranking.judge(pairs, log_odds, hidden, self.seed), "baselines": baselines, **tables}

        examples = examples.only(~ranking.among(examples.pairs, hidden))
        rng = np.random.default_rng([self.seed, 3])
        examples = Examples.joined([examples, folds.sample(evidence, pairs, promise, hidden, rng)])
        self.judge = self.judge.trained(examples, max(1, 2 * epochs // 3), self.seed + 1)
        return calibration.expected_chances(log_odds[~hit], line, len(hidden))

    def _survey(self, data: Data, topology: survey.Tables) -> None:
        self.network, self.foreigners = data.network, Foreigners.of(data)
        self.evidence = Evidence(data.network, survey.background(data) | topology)

    def applied_to(self, data: Data) -> Self:
        applied = type(self)(seed=self.seed, **self.settings)
        applied.metrics, applied.judge, applied.line = self.metrics, self.judge, self.line
        if len(data.network) >= len(self.network) and np.array_equal(data.network.edges, self.network.edges):
            applied._survey(data, survey.widened(self.evidence.tables, len(data.network)))
        else:
            applied._survey(data, survey.topology(data.network))
        return applied

    @cached_property
    def candidates(self) -> np.ndarray:
        return self.evidence.candidates()[0]

    def _log_odds(self, evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
        return np.concatenate([np.zeros(0, np.float32), *_judged(evidence, pairs, self.judge.log_odds)])

    def score(self, pairs: np.ndarray) -> np.ndarray:
        return calibration.chances_of_missing(self._log_odds(self.evidence, pairs), self.line)

    def blocks(self) -> int:
        return 1 + len(self.candidates) // _BATCH

    def predict(self, block: int) -> tuple[np.ndarray, np.ndarray]:
        pairs = self.candidates[block * _BATCH :][:_BATCH]
        return pairs, self.score(pairs)

    def contributions(self, pairs: np.ndarray) -> np.ndarray:
        """(pairs, groups): the log-odds that each Group adds to those of two unlinked, ordinary proteins."""
        groups = np.array(self.evidence.groups)[:, None] == np.array(list(Group))
        ordinary = np.zeros((1, len(groups)), np.float32)
        ordinary[0, groups[:, -1]] = np.median(self.evidence.traits, axis=0).repeat(2)

        parts = _judged(self.evidence, pairs, lambda rows: self.judge.contributions(rows, ordinary) @ groups)
        gains = np.concatenate([np.zeros((0, len(Group))), *parts])
        # Calibration bends the scale, which stretches all of a pair's contributions alike.
        start, total = self.judge.log_odds(ordinary), gains.sum(axis=1)
        before, after = (
            special.logit(calibration.chances_of_missing(x, self.line)) for x in (start, start + total)
        )
        return gains * ((after - before) / np.where(total == 0, 1, total))[:, None]

    def reasons(self, pairs: np.ndarray) -> list[str]:
        return Witness(self.evidence, self.foreigners).reasons(pairs, self.contributions(pairs))

    def _save_fitted(self, folder: Path) -> None:
        self.evidence.save(folder / "tables")
        np.savez(folder / "fitted.npz", line=self.line, candidates=self.candidates, **asdict(self.judge))
        (folder / "foreigners.json").write_text(json.dumps(asdict(self.foreigners)), encoding="utf-8")

    def _load_fitted(self, folder: Path) -> None:
        self.evidence = Evidence.load(self.network, folder / "tables")
        with np.load(folder / "fitted.npz") as stored:
            fitted = dict(stored)
        self.line, self.candidates = fitted.pop("line"), fitted.pop("candidates")
        self.judge = Judge(**fitted)
        self.foreigners = Foreigners(**json.loads((folder / "foreigners.json").read_text(encoding="utf-8")))
