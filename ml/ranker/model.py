"""The default model. It learns from edges that it hides from itself, and is measured on another tenth."""

import json
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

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

MIN_INTERACTIONS = 200
_MOST = {"folds": folds.MOST_FOLDS, "epochs": 100, "networks": 16}
_BATCH = 100_000
_BLOCK = 4 * _BATCH

_backgrounds: WeakKeyDictionary[Data, dict[int, survey.Tables]] = WeakKeyDictionary()


class Ranker(Model):
    """Settings: `folds` and `epochs` follow the network's size unless given; `networks` are averaged."""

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
        edges = len(data.network.edges)
        if edges < MIN_INTERACTIONS:
            raise ModelError(
                f"The ranker needs {MIN_INTERACTIONS} interactions between two proteins of one species, "
                f"and has {edges}. Load more of them, or those of a related species."
            )
        return int(np.clip(self.settings.get("folds", round(100_000 / edges)), 1, folds.MOST_FOLDS))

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
        self._learn([folder / f"fold-{part}.npz" for part in range(self.parts(data))])
        self._measure(data)
        self._survey(data, survey.topology(data.network))

    def _learn(self, files: list[Path]) -> None:
        parts = []
        for path in files:
            with np.load(path) as stored:
                parts.append(list(stored.values()))
        examples = Examples(*map(np.concatenate, zip(*parts, strict=True)))
        del parts
        epochs = self.settings.get("epochs", 4)
        self.judge = Judge.fit(
            examples, networks=self.settings.get("networks", 2), epochs=epochs, seed=self.seed
        )

    def _measure(self, data: Data) -> None:
        visible, hidden, background = self._held_out(data)
        evidence = Evidence(visible, background | survey.topology(visible))
        pairs, _ = evidence.candidates()
        log_odds, hit = self._log_odds(evidence, pairs), ranking.among(pairs, hidden)
        self.line = calibration.fit_line(log_odds, hit, len(hidden))
        self.metrics = {
            **ranking.judge(pairs, log_odds, hidden, self.seed),
            "baselines": {
                name: Baseline(name, visible).judge(hidden, self.seed)["ap"] for name in ("L3", "MPS")
            },
            **calibration.tables(calibration.chances(log_odds, self.line), hit),
        }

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
        def batch(rows: slice) -> np.ndarray:
            features = evidence.features(pairs[rows])
            return np.concatenate([self.judge.log_odds(features[few]) for few in spans(len(features), 1024)])

        return np.concatenate([np.zeros(0, np.float32), *each(batch, spans(len(pairs), _BATCH))])

    def score(self, pairs: np.ndarray) -> np.ndarray:
        return calibration.chances(self._log_odds(self.evidence, pairs), self.line)

    def blocks(self) -> int:
        return 1 + len(self.candidates) // _BLOCK

    def predict(self, block: int) -> tuple[np.ndarray, np.ndarray]:
        pairs = self.candidates[block * _BLOCK :][:_BLOCK]
        return pairs, self.score(pairs)

    def contributions(self, pairs: np.ndarray) -> np.ndarray:
        """(pairs, groups): the log-odds that each Group adds to those of two unlinked, ordinary proteins."""
        groups = np.array(self.evidence.groups)[:, None] == np.array(list(Group))
        ordinary = np.zeros((1, len(groups)), np.float32)
        ordinary[0, groups[:, -1]] = np.median(self.evidence.traits, axis=0).repeat(2)

        def batch(rows: slice) -> np.ndarray:
            features = self.evidence.features(pairs[rows])
            pieces = spans(len(features), 1024)
            return np.concatenate(
                [self.judge.contributions(features[few], ordinary) @ groups for few in pieces]
            )

        return self.line[0] * np.concatenate(
            [np.zeros((0, len(Group))), *each(batch, spans(len(pairs), _BATCH))]
        )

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
