"""Scoring a user's pairs, row for row, in memory that does not grow with their number."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from ppigraph.graph import proteins
from ppigraph.graph.database import Database, Row
from ppigraph.graph.models import read_models
from ppigraph.graph.reading import consistently
from ppigraph.ingest.identifiers import bare_id
from ppigraph.ingest.read import Described, read_pair_batches, read_proteins
from ppigraph.ml.model import Model, load_model, model_class
from ppigraph.workers.errors import JobError
from ppigraph.workers.naming import find_proteins, why_not_found
from ppigraph.workers.newcomers import with_newcomers
from ppigraph.workers.promotion import folder_of
from ppigraph.workers.site import Site
from ppigraph.workers.wording import some_of, species_label, species_of

log = logging.getLogger(__name__)

Pairs = Path | list[tuple[str, str]]

_MEANINGS = pl.Schema(
    {"name": pl.String(), "id": pl.String(), "taxon": pl.Int64(), "described": pl.List(str)}
)
_OBSTACLE = (
    pl.when(pl.col("id_a").is_null() | pl.col("id_b").is_null())
    .then(pl.lit("an unknown protein"))
    .when(pl.col("id_a") == pl.col("id_b"))
    .then(pl.lit("one protein twice"))
    .when(pl.col("taxon_a") != pl.col("taxon_b"))
    .then(pl.lit("proteins of two species"))
    .when(pl.col("model").is_null())
    .then(pl.lit("no model of their species"))
)


def choose_models(models: list[Row], kind: str | None) -> dict[int, Row]:
    """Each species' active model or, if that is not of the kind asked for, its newest that is."""
    if kind:
        model_class(kind)
        usable = [model for model in models if model["kind"] == kind and model["status"] != "rejected"]
    else:
        usable = [model for model in models if model["status"] == "active"]
    if not usable:
        how = f"`ppigraph train --model {kind}`" if kind else "`ppigraph train`"
        raise JobError(f"There is no {kind or 'active'} model yet. Make one with {how}.")
    return {model["taxon"]: model for model in sorted(usable, key=lambda model: model["status"] == "active")}


@dataclass
class _Scorer:
    """One species' model. The proteins that it knows get its own scores, whatever else is asked."""

    site: Site
    stored: Row
    asked: pl.DataFrame  # the id and description of every protein that it may be asked about

    @cached_property
    def _model(self) -> Model:
        return load_model(folder_of(self.site, self.stored))

    @cached_property
    def _extended(self) -> Model:
        known = self._model.network.index
        new = {id_: Described(*parts) for id_, parts in self.asked.rows() if id_ not in known}
        if blank := [id_ for id_, protein in new.items() if not protein.sequence]:
            log.warning("Unknown to the model, and without a sequence to go by: %s.", some_of(blank))
        return with_newcomers(self.site, self._model, new, self.stored["parameters"]["language_model"])

    def score(self, ids: pl.DataFrame) -> np.ndarray:
        def places(model: Model, rows: pl.DataFrame) -> np.ndarray:
            place = pl.all().replace_strict(model.network.index, default=-1, return_dtype=pl.Int32)
            return rows.select(place).to_numpy(order="c", writable=True)

        pairs = places(self._model, ids)
        is_new: np.ndarray = pairs.min(axis=1) < 0
        scores = np.empty(len(ids))
        if not is_new.all():
            scores[~is_new] = self._model.score(pairs[~is_new])
        if is_new.any():
            scores[is_new] = self._extended.score(places(self._extended, ids.filter(is_new)))
        return scores


def _batches(pairs: Pairs) -> Iterable[pl.DataFrame]:
    if isinstance(pairs, Path):
        return read_pair_batches(pairs)
    return [pl.DataFrame(pairs, {"a": pl.String, "b": pl.String}, orient="row").with_row_index("line", 1)]


def _first_lines(pairs: Pairs) -> dict[str, int]:
    lines: dict[str, int] = {}
    for batch in _batches(pairs):
        names = batch.unpivot(["a", "b"], index="line").group_by("value").agg(pl.col("line").min())
        lines = dict(names.iter_rows()) | lines
    return dict(sorted(lines.items(), key=lambda item: item[::-1]))


def _meanings(
    db: Database, names: Iterable[str], given: Mapping[str, Described], taxon: int | None
) -> pl.DataFrame:
    """A row for each name that means one stored protein, or has a sequence in `given`."""
    found = find_proteins(db, names, taxon)
    stored = proteins.descriptions(db, [matches[0].id for matches in found.values() if len(matches) == 1])
    rows = []
    for name, matches in found.items():
        own = given.get(bare_id(name))
        id_, _, species = matches[0] if len(matches) == 1 else ("", None, None)
        sequence, *names = stored.get(id_, [""])
        if id_ and (not own or sequence in (own.sequence, "")):
            rows.append((name, id_, species, [own.sequence if own else sequence, *names]))
        elif own:  # the user's own sequence, even where a stored protein has its name
            rows.append((name, f"{bare_id(name)} (new)", species, list(own)))
    return pl.DataFrame(rows, _MEANINGS, orient="row").sort("id")


def score_pairs(
    site: Site,
    pairs: Pairs,
    *,
    fasta: Path | None = None,
    kind: str | None = None,
    taxon: int | None = None,
    skip_unknown: bool = False,
) -> Iterator[pl.DataFrame]:
    """Batches with columns a, b and score. A pair that no model can score has none, and is counted."""
    lines, given = _first_lines(pairs), read_proteins(fasta) if fasta else {}
    db, taxon = site.existing_db, taxon and species_of(taxon)
    models, meanings = consistently(
        db, lambda: (choose_models(read_models(db), kind), _meanings(db, lines, given, taxon))
    )
    meant = set(meanings["name"])
    if (unknown := [name for name in lines if name not in meant]) and not skip_unknown:
        name = unknown[0]
        where = f"{pairs}, line" if isinstance(pairs, Path) else "Pair"
        more = f" {len(unknown) - 1:,} more names fail too." if len(unknown) > 1 else ""
        why = why_not_found(db, name, find_proteins(db, [name], taxon)[name], taxon)
        raise JobError(
            f"{where} {lines[name]}: {why}{more} "
            "Give new proteins' sequences with --fasta, or leave their rows blank with --skip-unknown."
        )

    # New sequences, and species without a model, go to the model that --taxon names, or to the only one.
    stand_in = taxon if taxon in models else min(models) if len(models) == 1 else None
    if stand_in is None and len(meanings) and meanings["taxon"].is_null().all():
        raise JobError(f"Choose a model with --taxon: {', '.join(map(species_label, models))}.")
    species = pl.coalesce("taxon_a", "taxon_b")
    model = pl.when(species.is_in(list(models))).then(species).otherwise(pl.lit(stand_in, pl.Int64))
    scorers = {}
    for own, stored in models.items():
        is_other = pl.col("taxon").is_in([other for other in models if other != own]).fill_null(False)
        scorers[own] = _Scorer(site, stored, meanings.filter(~is_other).select("id", "described"))

    if stand_in and (strangers := sorted(set(meanings["taxon"].drop_nulls()) - models.keys())):
        names = some_of([species_label(each) for each in strangers], 3)
        log.warning("Pairs within %s get the untested scores of the model %s.", names, models[stand_in]["id"])

    blank: Counter[str] = Counter()
    for batch in _batches(pairs):
        rows = batch.select("a", "b").with_row_index()
        for end in "ab":
            known = meanings.select(pl.col("name").alias(end), pl.col("id", "taxon").name.suffix(f"_{end}"))
            rows = rows.join(known, end, "left", maintain_order="left")
        rows = rows.with_columns(model=model).with_columns(obstacle=_OBSTACLE)
        blank.update(dict(rows["obstacle"].drop_nulls().value_counts().iter_rows()))
        scores = np.full(len(rows), np.nan)
        for (own,), part in rows.filter(pl.col("obstacle").is_null()).group_by("model"):
            scores[part["index"].to_numpy()] = scorers[own].score(part.select("id_a", "id_b"))
        yield rows.select("a", "b", score=pl.Series(scores, nan_to_null=True))
    if blank:
        log.warning("Rows without a score: %s.", "; ".join(f"{n:,} with {why}" for why, n in blank.items()))
