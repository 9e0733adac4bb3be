"""The experiments of Zhang & Kabuka 2019, with the figures that they published, and tests of the gap."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ppigraph.ml.evaluation import splits
from ppigraph.ml.evaluation.contenders import CONTROLS, LEARNERS
from ppigraph.workers.reproducing.dip import YEAST, source
from ppigraph.workers.reproducing.run import NoData, Plan, Run

_ACCURACY = {
    YEAST: 0.9908,
    "D. melanogaster": 0.9920,
    "E. coli": 0.9785,
    "H. sapiens": 0.9594,
    "C. elegans": 0.9881,
    "HPRD": 0.9761,
}
_YEAST_FIGURES = {"accuracy": _ACCURACY[YEAST], "ppv": 1.0, "sensitivity": 0.9815, "auroc": None}
_ACCURACY_ELSEWHERE = {
    "D. melanogaster": 0.9676,
    "E. coli": 0.9770,
    "H. sapiens": 0.9850,
    "C. elegans": 0.9844,
    "M. musculus": 0.9869,
    "H. pylori": 0.9884,
    "R. norvegicus": 0.9977,
}
_BOTH_LEAKS = "negatives from outside, walks over test interactions"
# Other readings of the paper's protocol. Some leak on purpose, to see whether that gives its figures.
_READINGS: dict[str, dict[str, Any]] = {
    "random negatives": {"kind": "random"},
    "degree-matched negatives": {"kind": "degree"},
    "walks over test interactions too": {"leaky": True},
    "negatives from outside the network": {"outside": True},
    _BOTH_LEAKS: {"outside": True, "leaky": True},
}


def _folds(
    name: str, folder: Path, seed: int, *, count: int = 5, leaky: bool = False, **drawing: Any
) -> Plan:
    benchmark, note = source(folder, name).with_negatives(seed, **drawing)
    trials = splits.kfold(benchmark, 5, seed)[:count]
    if leaky:
        trials = [replace(trial, network=benchmark.network_of(benchmark.examples)) for trial in trials]
    return Plan(trials, {"test": note})


def _elsewhere(folder: Path, seed: int, **reading: Any) -> Plan:
    """Yeast's 80% is learnt from. Another species is walked on its own 80%, and tested on the rest."""
    trial, notes = (
        replace(_folds(YEAST, folder, seed, count=1, **reading).trials[0], tests={}, elsewhere={}),
        {},
    )
    for name in _ACCURACY_ELSEWHERE:
        try:
            other = _folds(name, folder, seed, count=1, **reading)
        except NoData as error:
            notes[name] = str(error)
        else:
            trial.tests[name], trial.elsewhere[name] = other.trials[0].tests["test"], other.trials[0].network
            notes[name] = other.notes["test"]
    return Plan([trial] if trial.tests else [], notes)


def runs() -> Iterator[Run]:
    model, ours, curves = ("multimodal",), "as published", {"validate": True}
    yeast_figures = {("test", metric): figure for metric, figure in _YEAST_FIGURES.items()}
    for name, accuracy in _ACCURACY.items():
        published = yeast_figures if name == YEAST else {("test", "accuracy"): accuracy}
        yield Run("multimodal-accuracy", name, ours, model, partial(_folds, name), published, curves)

    holdout = partial(_folds, YEAST, count=1)
    yield Run(
        "multimodal-baselines", YEAST, ours, (*LEARNERS, *CONTROLS), holdout, {("test", "accuracy"): None}
    )

    elsewhere = {(name, "accuracy"): accuracy for name, accuracy in _ACCURACY_ELSEWHERE.items()}
    yield Run("multimodal-species", YEAST, ours, model, _elsewhere, elsewhere)

    for variant, reading in _READINGS.items():
        yield Run("multimodal-gap", YEAST, variant, model, partial(holdout, **reading), yeast_figures)
    yield Run(
        "multimodal-gap", YEAST, _BOTH_LEAKS, model, partial(_elsewhere, **_READINGS[_BOTH_LEAKS]), elsewhere
    )
