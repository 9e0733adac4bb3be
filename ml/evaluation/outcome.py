"""What contenders make of a trial's test pairs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from ppigraph.ml.evaluation.contenders import Contender, Provide, Training
from ppigraph.ml.evaluation.metrics import measure
from ppigraph.ml.evaluation.splits import Trial
from ppigraph.ml.examples import Examples

_CURVE_POINTS = 300
_MOST_PAIRS_LISTED = 200


def outcomes(
    trial: Trial, names: Sequence[str], provide: Provide, seed: int, settings: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """For each contender and test: the counts, the metrics and the curves' points, as JSON values."""
    training = Training(trial.network, trial.train, provide, seed, settings)
    for name in names:
        contender = training.fit(name)
        curves = contender.classifier.curves if contender.classifier else {}
        for test, examples in trial.tests.items():
            tested = contender
            if test in trial.elsewhere:
                assert contender.classifier
                tested = Contender(
                    contender.classifier.applied_to(provide(name, trial.elsewhere[test])).probability
                )
            yield {
                "model": name,
                "fold": trial.fold,
                "test": test,
                **_outcome(tested, examples),
                "curves": curves,
            }


def _outcome(contender: Contender, test: Examples) -> dict[str, Any]:
    scores = contender.score(test.pairs) if len(test) else np.zeros(0)
    found: dict[str, Any] = {"pairs": len(test), "positives": int(test.labels.sum())}
    called = contender.calls(scores)
    found |= measure(test.labels, scores, called)
    if len(test) <= _MOST_PAIRS_LISTED:
        found["called"] = called.tolist()
    if found["auroc"] is not None:
        precision, recall, _ = precision_recall_curve(test.labels, scores)
        found["roc"] = _thinned(*roc_curve(test.labels, scores)[:2])
        found["precision_recall"] = _thinned(recall, precision)
    return found


def _thinned(x: np.ndarray, y: np.ndarray) -> list[list[float]]:
    kept = np.unique(np.linspace(0, len(x) - 1, _CURVE_POINTS).round().astype(int))
    return np.array([x[kept], y[kept]]).round(4).tolist()
