"""Judging models and benchmarks, rerunning the papers, and sequence descriptors."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from ppigraph.api.base import Methods, PathLike, absolute
from ppigraph.api.models import training_options
from ppigraph.errors import Error

Paths = PathLike | Iterable[PathLike]


def _paths(paths: Paths) -> list[str]:
    return [
        str(absolute(path))
        for path in (paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths])
    ]


def _inputs(
    pairs: PathLike | None,
    fasta: Paths,
    uniprot: Paths,
    taxon: int | None,
    seed: int,
    language_model: PathLike | None,
) -> dict[str, Any]:
    checked = training_options(taxon, seed=seed, language_model=language_model)
    return {
        "pairs": None if pairs is None else str(absolute(pairs)),
        "fasta": _paths(fasta),
        "uniprot": _paths(uniprot),
        **{name: checked[name] for name in ("taxon", "seed", "language_model")},
    }


def _check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and not (isinstance(count, int) and 1 <= count <= 5000):
            raise Error(f"--{name} must be a whole number from 1 to 5,000, not {count!r}.")


class EvaluationMethods(Methods):
    def evaluate(
        self,
        pairs: PathLike | None = None,
        *,
        fasta: Paths = (),
        uniprot: Paths = (),
        test: Paths = (),
        taxon: int | None = None,
        model: str | Iterable[str] = (),
        baselines: bool = False,
        split: str | None = None,
        folds: int | None = None,
        negatives: str | None = None,
        as_published: bool = False,
        shuffle_labels: bool = False,
        plots: PathLike | None = None,
        seed: int = 0,
        language_model: PathLike | None = None,
        settings: dict[str, Any] | None = None,
    ) -> pd.DataFrame:
        """Test models (default: the ranker) on pairs that they have not seen. Gives a row for each fold.

        The pairs are the graph's, or a file's, which needs no workspace. `split` is kfold, holdout, classes,
        file, ranking or new-proteins. See docs/evaluation.md.
        """
        _check_counts(folds=folds)
        return self._rows(
            "evaluate",
            **_inputs(pairs, fasta, uniprot, taxon, seed, language_model),
            test=_paths(test),
            models=[model] if isinstance(model, str) else list(model) or ["ranker"],
            baselines=baselines,
            split=split,
            folds=folds,
            negatives=negatives,
            as_published=as_published,
            shuffle_labels=shuffle_labels,
            plots=plots and str(absolute(plots)),
            settings=settings or {},
        )

    def audit(
        self,
        pairs: PathLike | None = None,
        *,
        fasta: Paths = (),
        uniprot: Paths = (),
        taxon: int | None = None,
        model: str = "mmi-forest",
        negatives: str | None = None,
        as_published: bool = True,
        seed: int = 0,
        language_model: PathLike | None = None,
        settings: dict[str, Any] | None = None,
    ) -> pd.DataFrame:
        """How much of a model's score on a benchmark is real. A row for each check, then the verdict."""
        inputs = _inputs(pairs, fasta, uniprot, taxon, seed, language_model)
        options = {
            "model": model,
            "negatives": negatives,
            "as_published": as_published,
            "settings": settings or {},
        }
        return self._rows("audit", **inputs, **options).astype({"pairs": "Int64"})

    def reproduce(
        self,
        data: PathLike,
        *,
        output: PathLike = "reproduction",
        only: str | Iterable[str] = (),
        folds: int | None = None,
        trees: int | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Rerun the two papers' experiments from a folder of data. Gives published against measured figures.

        Each fit is kept in `output`, with the plots, and is not done again. `only` picks experiments; `folds`
        and `trees` make them cheaper. See docs/reproduction.md.
        """
        _check_counts(folds=folds, trees=trees)
        return self._rows(
            "reproduce",
            data=str(absolute(data)),
            output=str(absolute(output)),
            only=[only] if isinstance(only, str) else list(only),
            folds=folds,
            trees=trees,
            seed=training_options(seed=seed)["seed"],
        )

    def features(self, fasta: PathLike, *, set: str = "multimodal") -> pd.DataFrame:
        """Column `id`, then each sequence's 468 `multimodal` or 319 `mmi` descriptors. Needs no database."""
        from ppigraph.workers.describing import features

        return features(absolute(fasta), set)

    def _rows(self, kind: str, **options: Any) -> pd.DataFrame:
        on_files = options.get("pairs") or options.get("data")
        state = (self._run_anywhere if on_files else self._run)(kind, **options)
        table = pd.DataFrame(state["rows"])
        return table.astype({name: float for name in table if table[name].isna().all()})
