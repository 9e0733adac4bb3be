"""From log-odds to chances, and the tables that show what a score is worth."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import special

from ppigraph.ml.ranking import HIDDEN_SHARE

_CUTOFFS = (0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01)
_FITTED_PER_HIDDEN = 10  # people read the top of the list, so that is where the line must fit
_BEND = 3
_PRIOR = np.diag([10.0, 2.0])  # how firmly few hits leave the slope at 1 and the intercept at 0


def fit_line(log_odds: np.ndarray, hit: np.ndarray, hidden: int) -> np.ndarray:
    """The slope and intercept that correct the log-odds of the best pairs (Platt scaling)."""
    best = np.argsort(-log_odds, kind="stable")[: _FITTED_PER_HIDDEN * hidden]
    return _fit(log_odds[best], hit[best])


def expected_chances(misses: np.ndarray, line: np.ndarray, hidden: int) -> np.ndarray:
    """What the best unknown pairs are worth, place by place, from the log-odds of a test's misses.

    The whole network has a ninth more edges than the test's, and shows about that much more of what it lacks.
    """
    best = np.sort(misses)[::-1][: _FITTED_PER_HIDDEN * hidden]
    return special.expit(line[0] * best.astype(float) + line[1] - np.log1p(-HIDDEN_SHARE))


def match_line(log_odds: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The line that gives the best pairs their `expected_chances`.

    The test's own line would flatter: with its edges put back, there is more evidence for false pairs too.
    """
    best = np.sort(log_odds)[::-1][: len(expected)]
    return _fit(best, expected[: len(best)])


def _fit(log_odds: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    inputs = np.column_stack([log_odds, np.ones(len(log_odds))])
    line = unchanged = np.array([1.0, 0.0])
    for _ in range(50):
        chance = special.expit((inputs * line).sum(axis=1))
        gradient = np.einsum("p,pi->i", chance - outcomes, inputs) + _PRIOR @ (line - unchanged)
        curvature = np.einsum("p,pi,pj->ij", chance * (1 - chance), inputs, inputs) + _PRIOR
        line = line - np.clip(np.linalg.solve(curvature, gradient), -0.3, 0.3)
    # The order of the pairs must survive, whatever a handful of hits says.
    return np.array([max(line[0], 0.3), line[1]])


def chances_of_missing(log_odds: np.ndarray, line: np.ndarray) -> np.ndarray:
    """The chance that an unknown pair is in a tenth that the whole network lacks, as the test network did.

    The test's hits are known by then, and only its misses are left to rank. A further tenth stands to those
    as the hits did: so its chance is the test's odds, which are bent to stay below 1.
    """
    log_rate = line[0] * log_odds.astype(float) + line[1] - np.log1p(-HIDDEN_SHARE)
    return np.exp(-np.logaddexp(0, -_BEND * np.minimum(log_rate, 8)) / _BEND)


def tables(scores: np.ndarray, hit: np.ndarray, *, of_missing: bool = False) -> dict[str, Any]:
    """The share of hidden edges within each band of scores, and above each cut-off.

    With `of_missing`, the scores are `chances_of_missing`, and so the hits are set against the misses alone.
    """

    def row(chosen: np.ndarray) -> tuple[int, float, float]:
        counted = scores[chosen & ~hit if of_missing else chosen]
        share = hit[chosen].sum() / max(len(counted), 1) / (1 - HIDDEN_SHARE if of_missing else 1)
        return len(counted), float(counted.sum() / max(len(counted), 1)), min(float(share), 1.0)

    limits = pairwise((np.inf, *_CUTOFFS, 0))
    bands = [row((scores >= low) & (scores < high)) for high, low in limits]
    tops = {cutoff: row(scores >= cutoff) for cutoff in _CUTOFFS}
    return {
        "calibration": [
            {"score": score, "observed": share, "pairs": count} for count, score, share in bands if count
        ],
        "cutoffs": [
            {"cutoff": cutoff, "pairs": count, "precision": share}
            for cutoff, (count, _, share) in tops.items()
            if count
        ],
    }
