"""Lets a trained model score proteins that it has never seen."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from ppigraph.graph.database import Database, Row
from ppigraph.graph.interactome import gene_columns
from ppigraph.graph.models import modelled_taxa
from ppigraph.graph.reading import consistently
from ppigraph.ingest.read import Described, read_proteins
from ppigraph.ml.compiled import spans
from ppigraph.ml.model import Model, load_model
from ppigraph.workers.errors import JobError
from ppigraph.workers.model_data import gather
from ppigraph.workers.naming import refuse_several, required_models
from ppigraph.workers.networks import read_networks
from ppigraph.workers.promotion import folder_of
from ppigraph.workers.site import Site

MAX_SEQUENCES = 20_000
_PAIRS_AT_ONCE = 1_000_000


def active_model(db: Database, taxon: int | None) -> Row:
    """A species' active model; with no `taxon`, the only one."""
    models = consistently(db, lambda: required_models(db, taxon))
    refuse_several([model["taxon"] for model in models])
    return models[0]


def with_newcomers(
    site: Site, model: Model, newcomers: Mapping[str, Described], language_model: str | None
) -> Model:
    """A copy whose network ends with these proteins, without edges. Nothing is stored."""
    old, count = model.network, len(newcomers)
    network = replace(
        old,
        ids=[*old.ids, *newcomers],
        labels=old.labels + [protein.gene or id_ for id_, protein in newcomers.items()],
        names=old.names + [protein.name for protein in newcomers.values()],
        sequences=old.sequences + [protein.sequence for protein in newcomers.values()],
        compartments=old.compartments + [[]] * count,
        families=old.families + [[]] * count,
        self_interacting=np.pad(old.self_interacting, (0, count)),
    )
    taxa = [taxon for taxon in modelled_taxa(site.db) if taxon != old.taxon and "homology" in model.needs]
    others = list(read_networks(site.db, taxa).values())
    return model.applied_to(gather(site, model.kind, network, others, language_model))


def partners_of_sequences(site: Site, fasta: Path, taxon: int | None, top: int) -> pl.DataFrame:
    """The `top` best of a species' proteins for each sequence, in the file's order."""
    sequences = read_proteins(fasta)
    if not 1 <= len(sequences) <= MAX_SEQUENCES:
        raise JobError(
            f"{fasta} has {len(sequences):,} sequences; give from 1 to {MAX_SEQUENCES:,} at a time."
        )
    stored = active_model(site.existing_db, taxon)
    known = load_model(folder_of(site, stored))
    model = with_newcomers(site, known, sequences, stored["parameters"]["language_model"])
    size, found = len(known.network), []
    for rows in spans(len(sequences), 1 + _PAIRS_AT_ONCE // size):
        grid = np.moveaxis(np.mgrid[size + rows.start : size + rows.stop, :size], 0, -1)
        scores = model.score(grid.reshape(-1, 2)).reshape(-1, size)
        best = np.arange(len(grid))[:, None], np.argsort(-scores, axis=1, kind="stable")[:, :top]
        found.append((grid[best].reshape(-1, 2), scores[best].ravel()))
    pairs, scores = map(np.concatenate, zip(*found, strict=True))
    ids = pl.Series(model.network.ids)
    table = {
        "a": ids.gather(pairs[:, 0]),
        "b": ids.gather(pairs[:, 1]),
        "score": scores.astype(float),
        "reason": pl.Series(model.reasons(pairs), dtype=pl.String),
    }
    named = pl.DataFrame(table).with_columns(gene_columns(known.network.ids, known.network.labels))
    return named.select("a", "b", "gene_b", "score", "reason")
