"""The figures by which both papers judge a classifier."""

import math

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

METRICS = ("accuracy", "sensitivity", "specificity", "ppv", "npv", "f1", "mcc", "auroc", "auprc")


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def measure(labels: np.ndarray, scores: np.ndarray, called: np.ndarray) -> dict[str, float | None]:
    """METRICS as fractions, from scores and the pairs `called` interacting. None marks an undefined one."""
    tn, fp, fn, tp = np.bincount(2 * labels + called, minlength=4).tolist()
    both_labels = tp + fn > 0 and tn + fp > 0
    spread = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    return {
        "accuracy": _ratio(tp + tn, len(labels)),
        "sensitivity": _ratio(tp, tp + fn),
        "specificity": _ratio(tn, tn + fp),
        "ppv": _ratio(tp, tp + fp),
        "npv": _ratio(tn, tn + fn),
        "f1": _ratio(2 * tp, 2 * tp + fp + fn),
        "mcc": (tp * tn - fp * fn) / (spread or 1) if both_labels else None,
        "auroc": float(roc_auc_score(labels, scores)) if both_labels else None,
        "auprc": float(average_precision_score(labels, scores)) if both_labels else None,
    }
