"""What the report shows, as JSON values. Tables are columns, and proteins go by their place in `proteins`."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import polars as pl

from ppigraph.graph import interactome, schema, species
from ppigraph.graph.database import Database, Row
from ppigraph.graph.models import active_models, modelled_taxa
from ppigraph.graph.overview import release_list, release_tag
from ppigraph.graph.proteins import VECTORS
from ppigraph.graph.stamps import read_stamps
from ppigraph.graph.terms import terms_of
from ppigraph.ingest.taxa import SIMULATED_TAXON
from ppigraph.ml.projection import project
from ppigraph.workers.errors import JobError
from ppigraph.workers.networks import fingerprint
from ppigraph.workers.provenance import releases_about
from ppigraph.workers.wording import species_label, species_name, species_of

BEST_PAIRS = 20_000
BEST_OF_EACH_PROTEIN = 10
MAPPED_PROTEINS = 5_000
_CHANGES_LISTED = 500


@dataclass(frozen=True)
class Report:
    fingerprint: str
    species: list[dict[str, Any]]


def graph_fingerprint(db: Database) -> str:
    """Changes whenever the report would."""
    releases, models = map(release_tag, release_list(db)), (model["id"] for model in active_models(db))
    return fingerprint(version("ppigraph"), [*releases], [*models], sorted(read_stamps(db).items()))


def gather(db: Database, taxon: int | None) -> Report:
    if not (taxa := [species_of(taxon)] if taxon else modelled_taxa(db)):
        raise JobError("No interactions are loaded. Start with `ppigraph run FILE...`.")
    parts = sorted((_species(db, each) for each in taxa), key=lambda part: -part["counts"]["known"])
    return Report(fingerprint(graph_fingerprint(db), taxon) if taxon else graph_fingerprint(db), parts)


def _shown(predicted: pl.DataFrame) -> pl.DataFrame:
    ends = pl.concat([predicted.select("rank", protein=end) for end in ("a", "b")]).sort("rank")
    ranks = ends.group_by("protein").head(BEST_OF_EACH_PROTEIN)["rank"]
    return predicted.filter((pl.int_range(pl.len()) < BEST_PAIRS) | pl.col("rank").is_in(ranks.implode()))


def _map(stored: pl.DataFrame, vector: str, places: dict[str, int]) -> dict[str, list] | None:
    rows = stored.drop_nulls(vector).head(MAPPED_PROTEINS)
    if len(rows) < 3:
        return None
    x, y = project(np.array(rows[vector].to_list())).round(2).T
    return {"protein": [places[id_] for id_ in rows["id"]], "x": x.tolist(), "y": y.tolist()}


def _species(db: Database, taxon: int) -> dict[str, Any]:
    own = species.proteins(db, taxon, ["aliases", *VECTORS.values()])
    if own.is_empty():
        raise JobError(f"No protein of {species_label(taxon)} is loaded.")
    known, predicted = interactome.known(db, taxon), interactome.predicted(db, taxon)
    releases = releases_about(db, taxon)
    confirmed, retired = interactome.changed_by(db, taxon, releases[-1]["name"] if releases else "")

    ends = [table[end] for table in (known, confirmed, retired) for end in ("a", "b")]
    proteins = interactome.proteins(db).filter(pl.col("id").is_in(pl.concat([own["id"], *ends]).implode()))
    proteins = proteins.join(own.select("id", "aliases"), "id", "left").sort("label", "id")
    places = {id_: place for place, id_ in enumerate(proteins["id"])}
    degrees = pl.concat([known["a"], known["b"]]).alias("id").value_counts()
    own = own.join(degrees, "id", "left").sort("count", "id", descending=[True, False], nulls_last=True)

    def pairs(table: pl.DataFrame, *columns: str | pl.Expr) -> dict[str, list]:
        numbered = pl.col("a", "b").replace_strict(places, return_dtype=pl.Int64)
        return table.select(numbered, *columns).to_dict(as_series=False)

    def change(table: pl.DataFrame, *columns: str | pl.Expr) -> dict[str, Any]:
        return {"count": len(table), "pairs": pairs(table.head(_CHANGES_LISTED), *columns)}

    def terms(membership: schema.Edge) -> list[list[str]]:
        found = terms_of(db, taxon, membership)
        return [found.get(id_, []) for id_ in places]

    score, sources = pl.col("score").round_sig_figs(4), pl.col("sources").list.join(", ")
    evidence = pl.col("methods").list.join(", "), pl.col("pubmed").list.len().alias("publications"), sources
    added = known.filter(since=releases[-1]["name"]) if len(releases) > 1 else known.clear()
    return {
        "taxon": taxon,
        "name": species_name(taxon),
        "simulated": taxon == SIMULATED_TAXON,
        "counts": {"proteins": len(own), "known": len(known), "predicted": len(predicted)},
        "limits": {"best": BEST_PAIRS, "each": BEST_OF_EACH_PROTEIN},
        "proteins": proteins.select("id", "label", "name", pl.col("aliases").fill_null([])).to_dict(
            as_series=False
        )
        | {"compartment": terms(schema.LOCATED_IN), "family": terms(schema.MEMBER_OF)},
        "known": pairs(known, *evidence),
        "predicted": pairs(_shown(predicted), score, "rank", "reason"),
        "model": next(map(_model, active_models(db, taxon)), None),
        "maps": {name: found for name, vector in VECTORS.items() if (found := _map(own, vector, places))},
        "releases": [_release(row) for row in releases],
        "changes": {
            "confirmed": change(confirmed, score, "rank"),
            "added": change(added, *evidence),
            "retired": change(retired, *evidence),
        },
    }


def _model(model: Row) -> Row:
    return {name: model.get(name) for name in ("id", "kind", "trained_at", "verdict", "metrics")}


def _release(release: Row) -> Row:
    shown = (
        "source",
        "name",
        "file",
        "whole",
        "loaded_at",
        "added",
        "removed",
        "changed",
        "unchanged",
        "skipped",
    )
    return {name: release[name] for name in shown}
