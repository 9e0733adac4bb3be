"""Predicted pairs: the best, one protein's, and any that the user names."""

import logging
import os
from collections.abc import Iterable, Iterator

import pandas as pd

from ppigraph.api.base import Methods, PathLike, absolute
from ppigraph.errors import Error
from ppigraph.graph import proteins
from ppigraph.graph.database import Database, Row
from ppigraph.graph.models import PREDICTION_COLUMNS, active_models, best_predictions
from ppigraph.workers.naming import find_protein, required_models
from ppigraph.workers.wording import species_label

log = logging.getLogger(__name__)

Pairs = PathLike | pd.DataFrame | Iterable[tuple[str, str]]


def check_top(top: int | None) -> None:
    if top is not None and top < 0:
        raise Error(f"--top must be 0 or more, not {top}.")


class PredictionMethods(Methods):
    def predictions(self, *, taxon: int | None = None, top: int | None = None) -> pd.DataFrame:
        """The `top` best predicted pairs (by default all), of one species or of all by score."""
        check_top(top)

        def read(db: Database) -> list[list]:
            models = required_models(db, taxon)
            return [row for model in models for row in best_predictions(db, model["id"], top)]

        table = pd.DataFrame(self._read(read), columns=PREDICTION_COLUMNS)
        return table.sort_values(["score", "rank"], ascending=[False, True], ignore_index=True)[:top]

    def partners(
        self,
        protein: str | None = None,
        *,
        fasta: PathLike | None = None,
        taxon: int | None = None,
        top: int | None = None,
    ) -> pd.DataFrame:
        """A stored protein's predicted partners, best first and at most `top`, then its known ones.

        With `fasta` instead, the `top` likeliest partners (default: 10) of each of its sequences.
        """
        check_top(top)
        if (protein is None) == (fasta is None):
            raise Error("Name either a protein, or a FASTA file of new sequences with --fasta.")
        if fasta is not None:
            from ppigraph.workers.newcomers import partners_of_sequences

            return partners_of_sequences(
                self._site, absolute(fasta), taxon, 10 if top is None else top
            ).to_pandas()
        rows = self._read(lambda db: _partners(db, str(protein), taxon, top))
        columns = ["a", "b", "gene_a", "gene_b", "status", "score", "rank", "reason"]
        return pd.DataFrame(rows, columns=columns).astype({"score": float, "rank": "Int64"})

    def score(
        self,
        pairs: Pairs,
        *,
        fasta: PathLike | None = None,
        model: str | None = None,
        taxon: int | None = None,
        skip_unknown: bool = False,
    ) -> pd.DataFrame:
        """Score a file, a DataFrame or a list of pairs: columns a, b and score, a row for each, in order.

        `fasta` gives sequences that the graph lacks. `model` names a kind other than the active one.
        """
        batches = self.score_batches(pairs, fasta=fasta, model=model, taxon=taxon, skip_unknown=skip_unknown)
        return pd.concat(batches, ignore_index=True)

    def score_batches(
        self,
        pairs: Pairs,
        *,
        fasta: PathLike | None = None,
        model: str | None = None,
        taxon: int | None = None,
        skip_unknown: bool = False,
    ) -> Iterator[pd.DataFrame]:
        """The rows of `score` in batches, for a file too large to hold."""
        from ppigraph.workers.scoring import score_pairs

        if isinstance(pairs, pd.DataFrame):
            ends = pairs[["a", "b"]] if {"a", "b"} <= set(pairs.columns) else pairs.iloc[:, :2]
            pairs = ends.itertuples(index=False, name=None)
        for batch in score_pairs(
            self._site,
            absolute(pairs) if isinstance(pairs, str | os.PathLike) else _as_names(pairs),
            fasta=absolute(fasta) if fasta else None,
            kind=model,
            taxon=taxon,
            skip_unknown=skip_unknown,
        ):
            yield batch.to_pandas()


def _partners(db: Database, name: str, taxon: int | None, top: int | None) -> list[Row]:
    protein = find_protein(db, name, taxon)
    if protein.taxon and not active_models(db, protein.taxon):
        log.info("%s has no model yet, so only known partners are listed.", species_label(protein.taxon))
    rows = proteins.partners(db, protein.id, top)
    for row in rows:
        if row.get("taxon") not in (None, protein.taxon):
            row["reason"] += f"; a protein of {species_label(row['taxon'])}"
    return rows


def _as_names(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    names = []
    for number, pair in enumerate(pairs, 1):
        if isinstance(pair, str) or len(pair) != 2:
            raise Error(
                f"Pair {number} is {pair!r}; each pair must be two proteins, as in [('CDC28', 'CLN2')]."
            )
        names.append((str(pair[0]), str(pair[1])))
    return names
