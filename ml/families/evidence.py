"""What speaks for a protein's belonging to a family: the families of the proteins that resemble it.

No protein counts as its own neighbour or towards its own family's size, so the evidence about a protein with
a known family is what it would be if that family were unknown.
"""

import numpy as np
import polars as pl

from ppigraph.ml.language.whitening import Whitening
from ppigraph.ml.model import Data

KEYS = ["protein", "family"]

_HOMOLOGUES = 30
_LOOKALIKES = 5
_ROWS_AT_ONCE = 1024


def gather(data: Data) -> pl.DataFrame:
    """One row for each `protein` and each `family` of its neighbours, with `is_member` and the features."""
    assert data.homology is not None
    members = pl.DataFrame(
        [(protein, name) for protein, names in enumerate(data.network.families) for name in names],
        schema={"protein": pl.Int64, "family": pl.String},
        orient="row",
    )
    annotated = members["protein"].unique().sort().to_numpy()
    lengths = np.array([len(sequence) for sequence in data.network.sequences])

    hits = data.homology[:, annotated].tocoo()
    homologues = _neighbours(hits.row, annotated[hits.col], hits.data, lengths)
    votes = _votes(homologues.group_by("protein", maintain_order=True).head(_HOMOLOGUES), members, "homology")
    if data.language is not None and data.language[annotated].any():
        lookalikes = _neighbours(*_nearest(data.language, annotated), lengths)
        votes = votes.join(_votes(lookalikes, members, "language"), KEYS, "full", coalesce=True)
    return (
        votes.join(members.with_columns(is_member=True), KEYS, "left")
        .join(members.group_by("family").len("size"), "family")
        .with_columns(pl.col("is_member").fill_null(False))
        .fill_null(0)
        .with_columns(size=pl.col("size") - pl.col("is_member"))
        .with_columns(
            coverage=pl.col("homology_count") / pl.col("size"),
            best_of_any_family=pl.col("homology_best").max().over("protein"),
        )
        .sort(KEYS)
    )


def _neighbours(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, lengths: np.ndarray
) -> pl.DataFrame:
    """Each protein's neighbours, nearest first."""
    own, theirs = lengths[rows], lengths[columns]
    table = {
        "protein": rows.astype(np.int64),
        "neighbour": columns.astype(np.int64),
        "similarity": values.astype(float),
        "length_ratio": np.minimum(own, theirs) / np.maximum(own, theirs).clip(1),
    }
    return pl.DataFrame(table).sort("protein", "similarity", "neighbour", descending=[False, True, False])


def _votes(neighbours: pl.DataFrame, members: pl.DataFrame, source: str) -> pl.DataFrame:
    similarity = pl.col("similarity")
    weighted = neighbours.with_columns(
        weight=similarity**3 / (similarity**3).sum().over("protein"),
        relative=similarity / similarity.max().over("protein"),
    )
    features = {
        "best": similarity.max(),
        "relative": pl.col("relative").max(),
        "share": pl.col("weight").sum(),
        "count": pl.len(),
        "length_ratio": pl.col("length_ratio").first(),
    }
    return (
        weighted.join(members, left_on="neighbour", right_on="protein", maintain_order="left")
        .group_by(KEYS)
        .agg(**{f"{source}_{name}": feature for name, feature in features.items()})
    )


def _nearest(vectors: np.ndarray, annotated: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each protein's most similar annotated proteins by cosine, as rows, columns and values."""
    unit = Whitening.of(vectors)(vectors)
    count = min(_LOOKALIKES, len(annotated))
    found = []
    for start in range(0, len(unit), _ROWS_AT_ONCE):
        rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(unit)))
        cosines = unit[rows] @ unit[annotated].T
        cosines[rows[:, None] == annotated] = 0
        nearest = np.argpartition(cosines, -count)[:, -count:]
        values = np.take_along_axis(cosines, nearest, 1)
        kept = values > 0
        found.append((rows[kept.nonzero()[0]], annotated[nearest[kept]], values[kept]))
    rows, columns, values = map(np.concatenate, zip(*found, strict=True))
    return rows, columns, values
