"""Predicted families, and how far to trust them."""

from typing import Any

import pandas as pd

from ppigraph.api.base import Methods, PathLike, absolute
from ppigraph.api.models import training_options
from ppigraph.api.predictions import check_top
from ppigraph.errors import Error
from ppigraph.workers.wording import species_of


def _test_options(taxon: int | None, seed: int, language_model: PathLike | None) -> dict[str, Any]:
    checked = training_options(taxon, seed=seed, language_model=language_model)
    return {name: checked[name] for name in ("taxon", "seed", "language_model")}


class FamilyMethods(Methods):
    def families(self, *, taxon: int | None = None, top: int | None = None) -> pd.DataFrame:
        """The families that `run` predicted for proteins that have none, surest first."""
        from ppigraph.graph.families import COLUMNS, best_families

        check_top(top)
        return pd.DataFrame(
            self._read(lambda db: best_families(db, taxon and species_of(taxon), top)), columns=COLUMNS
        )

    def families_evaluate(
        self,
        *,
        taxon: int | None = None,
        min_members: int = 16,
        epochs: int | None = None,
        plots: PathLike | None = None,
        seed: int = 0,
        language_model: PathLike | None = None,
    ) -> pd.DataFrame:
        """Five-fold micro and macro F1 of the default, the published classifier and their baselines."""
        if epochs is not None and epochs < 1:
            raise Error(f"--epochs must be 1 or more, not {epochs}.")
        state = self._run(
            "families-evaluate",
            **_test_options(taxon, seed, language_model),
            min_members=min_members,
            epochs=epochs,
            plots=plots and str(absolute(plots)),
        )
        return pd.DataFrame(state["rows"])

    def families_precision(
        self, *, taxon: int | None = None, seed: int = 0, language_model: PathLike | None = None
    ) -> pd.DataFrame:
        """How often the edges that `run` writes are right, for proteins whose known family is hidden."""
        state = self._run("families-precision", **_test_options(taxon, seed, language_model))
        return pd.DataFrame(state["rows"]).astype({"right": "Int64"})
