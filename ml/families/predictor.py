"""The default family predictor: it weighs a protein's homologues, and names a family only when it is sure."""

import numpy as np
import polars as pl

from ppigraph.ml.families import evidence
from ppigraph.ml.model import Data

VERSION = 1  # goes up whenever a score would change
CUT_OFF = 0.8

_SCORES = pl.Schema({"protein": pl.Int64, "family": pl.String, "size": pl.Int64, "score": pl.Float64})
_FEWEST_EXAMPLES = 10


def score_families(data: Data) -> pl.DataFrame:
    """`protein`, `family`, its `size` and a `score`, for the candidate families of proteins that have none.

    The score is how often such evidence is right for the proteins whose family is known. Most of those have
    rivals among their neighbours' families, and many are alone in their own, which teaches when to doubt.
    """
    from sklearn.linear_model import LogisticRegression  # slow, and a run with nothing new never comes here
    from sklearn.preprocessing import scale

    candidates = evidence.gather(data)
    annotated = np.array([bool(names) for names in data.network.families], bool)
    known = annotated[candidates["protein"].to_numpy()]
    if known.all() or known.sum() < _FEWEST_EXAMPLES:
        return pl.DataFrame(schema=_SCORES)
    raw = candidates.drop(*evidence.KEYS, "is_member").to_numpy()
    # The last row is no evidence at all. As a wrong example it lets a species with no other one be fitted.
    raw = np.vstack([raw, np.zeros(raw.shape[1])])
    features = scale(np.c_[raw.clip(0, 1), np.log(raw + 0.02)])
    examples, labels = np.append(known, True), np.append(candidates["is_member"], False)
    if not labels.any():
        return pl.DataFrame(schema=_SCORES)
    regression = LogisticRegression(solver="newton-cholesky").fit(features[examples], labels[examples])
    scores = regression.predict_proba(features[~examples])[:, 1]
    return candidates.filter(~known).with_columns(score=scores).select(*_SCORES).cast(_SCORES)


def choose(scores: pl.DataFrame, cut_off: float = CUT_OFF) -> pl.DataFrame:
    """For each protein, the smallest family that reaches the cut-off: a subfamily only if it is sure."""
    sure = scores.filter(pl.col("score") >= cut_off)
    ranked = sure.sort("protein", "size", "score", "family", descending=[False, False, True, False])
    return ranked.unique("protein", keep="first", maintain_order=True)
