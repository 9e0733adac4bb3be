"""Why a pair has its score, and how well a model would have foreseen later releases."""

from typing import Any

import pandas as pd

from ppigraph.api.base import Methods, PathLike
from ppigraph.api.models import training_options
from ppigraph.errors import Error


class RankingMethods(Methods):
    def explain(self, a: str, b: str, *, taxon: int | None = None, paths: int = 3) -> pd.DataFrame:
        """A row for each kind of evidence on a pair, with its contribution and its strongest `paths`.

        The contributions add up to the log-odds of the score.
        """
        from ppigraph.workers.explaining import explain_pair

        if paths < 0:
            raise Error(f"--paths must be 0 or more, not {paths}.")
        return explain_pair(self._site, str(a), str(b), taxon, paths).to_pandas()

    def backtest(
        self,
        since: str | int | None = None,
        until: str | int | None = None,
        *,
        taxon: int | None = None,
        model: str | None = None,
        seed: int | None = None,
        language_model: PathLike | None = None,
        settings: dict[str, Any] | None = None,
    ) -> pd.DataFrame:
        """Train on the release `since`, and count the pairs added by `until` that each method ranks highly.

        The defaults are the species' first and last releases. The graph and its models stay as they are.
        """
        options = training_options(taxon, model, seed=seed, language_model=language_model, settings=settings)
        rows = self._run("backtest", since=since, until=until, **options)["rows"]
        return pd.DataFrame(rows).astype({"times_best_baseline": float})
