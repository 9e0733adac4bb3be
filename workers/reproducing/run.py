"""One row or group of rows of a published table, and the kept results of its fits."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ppigraph.ml.evaluation.contenders import Provide
from ppigraph.ml.evaluation.outcome import outcomes
from ppigraph.ml.evaluation.splits import Trial
from ppigraph.workers.files import replacing


class NoData(Exception):
    """The folder lacks what an experiment needs; the message says what."""


@dataclass(frozen=True)
class Plan:
    trials: list[Trial]
    notes: dict[str, str] = field(default_factory=dict)  # by test: how its data differ from the paper's


@dataclass(frozen=True)
class Fit:
    """One trial of a run. Its results are filed under all that they depend on, so no fit is done twice."""

    trial: Trial
    models: tuple[str, ...]
    seed: int
    settings: dict[str, Any]

    def file(self, folder: Path) -> Path:
        digest = hashlib.sha256()
        for piece in self.inputs():
            digest.update(json.dumps(piece, sort_keys=True).encode())
        return folder / "fits" / f"{digest.hexdigest()[:24]}.json"

    def inputs(self) -> Iterator[Any]:
        yield self.models, self.seed, self.settings, self.trial.fold, list(self.trial.tests)
        for examples in (self.trial.train, *self.trial.tests.values()):
            yield examples.pairs.tolist(), examples.labels.tolist()
        for network in (self.trial.network, *self.trial.elsewhere.values()):
            yield network.sequences, network.compartments, network.edges.tolist()

    def results(self, provide: Provide) -> list[dict[str, Any]]:
        return list(outcomes(self.trial, self.models, provide, self.seed, self.settings))

    def run(self, folder: Path, provide: Provide) -> None:
        file = self.file(folder)
        if not file.exists():
            found = self.results(provide)
            file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(file) as draft:
                draft.write_text(json.dumps(found), encoding="utf-8")


@dataclass(frozen=True)
class Run:
    experiment: str
    data: str
    variant: str
    models: tuple[str, ...]
    plan: Callable[[Path, int], Plan]  # from the folder of data and the seed
    published: Mapping[tuple[str, str], float | None]  # the figures to report, by test and metric
    settings: Mapping[str, Any] = field(default_factory=dict)
    fit: type[Fit] = Fit


def fits(run: Run, plan: Plan, *, seed: int, folds: int | None, trees: int | None) -> list[Fit]:
    settings = {"as_published": True, **run.settings}
    if trees and "mmi-forest" in run.models:
        settings["trees"] = trees
    wanted = list(dict.fromkeys(trial.fold for trial in plan.trials))[:folds]
    return [run.fit(trial, run.models, seed, settings) for trial in plan.trials if trial.fold in wanted]
