"""The main job, training, and the list of models."""

from pathlib import Path
from typing import Any

import pandas as pd

from ppigraph.api.base import PathLike, absolute
from ppigraph.api.exporting import ExportMethods
from ppigraph.errors import Error
from ppigraph.graph.database import Row
from ppigraph.graph.models import active_models, read_models
from ppigraph.workers.wording import species_of

_COLUMNS = [
    "id",
    "kind",
    "taxon",
    "status",
    "trained_at",
    "predictions",
    "ap",
    "baseline_ap",
    "precision_at_100",
]


def training_options(
    taxon: int | None = None,
    model: str | None = None,
    top: int | None = None,
    seed: int | None = None,
    language_model: PathLike | None = None,
    settings: dict[str, Any] | None = None,
) -> dict[str, Any]:
    """The options of `train` as a job takes them, checked before any work is done."""
    from ppigraph.workers.selection import check_recipe

    if language_model and Path(language_model).expanduser().is_dir():
        language_model = absolute(language_model)
    options = {"model": model, "top": top, "seed": seed, "settings": settings}
    return check_recipe(options | {"taxon": taxon, "language_model": language_model and str(language_model)})


class ModelMethods(ExportMethods):
    def run(
        self,
        *files: PathLike,
        example: bool = False,
        offline: bool = False,
        force: bool = False,
        taxon: int | None = None,
        model: str | None = None,
        top: int | None = None,
        seed: int | None = None,
        language_model: PathLike | None = None,
        settings: dict[str, Any] | None = None,
    ) -> pd.DataFrame:
        """The main job: ingest, annotate, embed, train, predict, write back and report.

        Only what has changed is done again. `example` loads the simulated example; `offline` skips UniProt.
        The other options are those of `ingest` and `train`. Gives a row for each species' model.
        """
        from ppigraph.workers.example import example_files, warn_if_beside_real_data

        options = training_options(taxon, model, top, seed, language_model, settings)
        paths = [absolute(file) for file in files]
        if example:
            paths += example_files(self._site)
        if not paths and not self._site.has_graph:
            raise Error("Name the files to load, or try the simulated example with `ppigraph run --example`.")
        offline = offline or (example and not files)
        state = self._run(
            "run", files=list(map(str, paths)), offline=offline, force=force, only_if_changed=True, **options
        )
        self._refresh_report()
        self._read(warn_if_beside_real_data)
        return self._models_among(state["models"])

    def train(
        self,
        *,
        taxon: int | None = None,
        model: str | None = None,
        top: int | None = None,
        seed: int | None = None,
        language_model: PathLike | None = None,
        settings: dict[str, Any] | None = None,
    ) -> pd.DataFrame:
        """Train a model for each species, check it, and write its predictions. Gives a row for each.

        `model` is the kind (default: ranker); naming one makes it active even if it fails the check.
        The predictions are the `top` best pairs (default: 100,000) and each protein's ten best.
        """
        state = self._run("train", **training_options(taxon, model, top, seed, language_model, settings))
        return self._models_among(state["models"])

    def models(self, *, taxon: int | None = None) -> pd.DataFrame:
        """Every model, oldest first, with its figures on hidden edges."""
        models = (
            self._read(lambda db: read_models(db, taxon and species_of(taxon)))
            if self._site.has_graph
            else []
        )
        return pd.DataFrame(models, columns=[*_COLUMNS, "seed", "verdict"])

    def models_compare(self, first: str, second: str) -> pd.DataFrame:
        """Two models side by side, with how many of their best pairs they share."""
        from ppigraph.workers.promotion import find_model, shared_predictions

        models = self._read(read_models)
        both = [find_model(models, first), find_model(models, second)]
        shared = shared_predictions(self._site, *both)
        columns = [*_COLUMNS, "precision_at_500", "interactions", "seed", "parameters", *shared]
        return pd.DataFrame([model | shared for model in both], columns=columns)

    def models_cutoffs(self, *, taxon: int | None = None) -> pd.DataFrame:
        """For the active models: what share of the pairs above each score were hidden edges."""
        models = self._read(lambda db: active_models(db, taxon and species_of(taxon)))
        rows = [{"model": m["id"], **row} for m in models for row in m["metrics"].get("cutoffs", ())]
        return pd.DataFrame(rows, columns=["model", "cutoff", "pairs", "precision"])

    def models_rollback(self, model: str | None = None, *, taxon: int | None = None) -> pd.DataFrame:
        """Make a model active again, by default the one before the active one. Gives its row."""
        from ppigraph.workers.promotion import roll_back

        return self._models_among([roll_back(self._site, model, taxon)])

    def _models_among(self, ids: list[str]) -> pd.DataFrame:
        models: list[Row] = self._read(read_models)
        return pd.DataFrame([model for model in models if model["id"] in ids], columns=_COLUMNS)
