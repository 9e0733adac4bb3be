"""The family experiment of Zhang & Kabuka 2019, on the one species whose families are in the data."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ppigraph.ml.evaluation.contenders import Provide
from ppigraph.ml.evaluation.splits import Trial
from ppigraph.ml.families import evaluation
from ppigraph.workers.reproducing.dip import YEAST, source
from ppigraph.workers.reproducing.run import Fit, Plan, Run

_FEWEST_MEMBERS = 16
_BASELINES = ("random-forest", "svc", "naive-bayes")
# The paper's largest gains over the best of its baselines.
_GAINS = {"micro_f1": 0.339, "macro_f1": 0.744}


class _FamilyFit(Fit):
    """All five folds, whose answers are pooled: one fold has too few members of a family for its F1."""

    def inputs(self) -> Iterator[Any]:
        yield from super().inputs()
        yield self.trial.network.families

    def results(self, provide: Provide) -> list[dict[str, Any]]:
        from ppigraph.ml.families import published

        classes = evaluation.classes_of(self.trial.network, _FEWEST_MEMBERS)
        vectors = published.protein_vectors(provide("multimodal", self.trial.network), self.seed)
        truth: list[str] = []
        answers: dict[str, list[str]] = {method: [] for method in self.models}
        for train, test in evaluation.folds_of(classes, self.seed):
            named, _ = published.name_by_vectors(
                vectors, classes, train, test, seed=self.seed, epochs=published.EPOCHS
            )
            truth += classes[test].tolist()
            for method in answers:
                answers[method] += named[method]
        scores = {method: evaluation.f1_row(truth, named) for method, named in answers.items()}
        for metric in _GAINS:
            best = max(scores[baseline][metric] for baseline in _BASELINES)
            scores["multimodal"][f"{metric}_gain"] = scores["multimodal"][metric] / best - 1
        return [{"model": method, "test": "test"} | row for method, row in scores.items()]


def _plan(folder: Path, seed: int) -> Plan:
    yeast = source(folder, YEAST)
    benchmark = yeast.positives.compact()
    classes = evaluation.classes_of(benchmark.network, _FEWEST_MEMBERS)
    named = classes[classes != evaluation.SILENT]
    note = f"{len(named):,} proteins of {yeast.file} in {len(set(named))} families, five folds pooled"
    return Plan([Trial("1", benchmark.network, benchmark.examples, {})], {"test": note})


def runs() -> Iterator[Run]:
    figures = {("test", metric): None for metric in _GAINS} | {
        ("test", f"{metric}_gain"): gain for metric, gain in _GAINS.items()
    }
    yield Run(
        "multimodal-families",
        YEAST,
        "as published",
        ("multimodal", *_BASELINES),
        _plan,
        figures,
        fit=_FamilyFit,
    )
