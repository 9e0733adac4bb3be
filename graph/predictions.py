"""Putting a model and its predictions into the graph. Call these while holding the lease."""

import json
from collections.abc import Iterator

import polars as pl

from ppigraph.graph import elements, species
from ppigraph.graph.changes import Batch
from ppigraph.graph.database import Database, Row
from ppigraph.graph.edits import Edit
from ppigraph.graph.schema import MODEL, PREDICTED_INTERACTION

_PAIR = ["a", "b"]


def still_open(db: Database, taxon: int, predictions: pl.DataFrame) -> pl.DataFrame:
    """Rank the predictions (a, b, score, reason) that are unknown pairs of stored proteins."""
    ids = species.proteins(db, taxon, [])["id"].implode()
    return (
        predictions.with_columns(a=pl.min_horizontal(_PAIR), b=pl.max_horizontal(_PAIR))
        .filter(pl.col("a").is_in(ids), pl.col("b").is_in(ids))
        .join(species.known_pairs(db, taxon), _PAIR, "anti")
        .sort(-pl.col("score"), *_PAIR)
        .with_row_index("rank", 1)
    )


def record_model(model: Row) -> Iterator[Batch]:
    encoded = model | {name: json.dumps(model[name]) for name in ("parameters", "metrics")}
    return Edit(MODEL, elements.empty(MODEL), pl.DataFrame([encoded], elements.columns_of(MODEL))).creates()


def note_releases(db: Database, model: str, releases: list[str]) -> Iterator[Batch]:
    """Record that these releases give the very data that the model was trained on."""
    after = pl.DataFrame({"id": [model], "releases": [releases]})
    return Edit(MODEL, elements.read_keyed(db, MODEL, after, ["releases"]), after).updates()


def activate(db: Database, model: str, taxon: int, ranked: pl.DataFrame) -> Iterator[Batch]:
    """Replace the species' predictions, then make `model` its one active model."""
    match = "MATCH (x:Model {taxon: $taxon, status: 'active'})"
    outgoing = elements.select(db, MODEL, match, ["status", "predictions"], taxon=taxon)
    before = elements.select(
        db,
        PREDICTED_INTERACTION,
        "MATCH (a)-[x:PREDICTED_INTERACTION]->(b) WHERE x.model IN $models",
        models=outgoing["id"].to_list(),
    )
    is_same = pl.col("model") == model
    previous = before.select(
        *_PAIR,
        *(
            pl.when(is_same).then(f"previous_{n}").otherwise(n).alias(f"previous_{n}")
            for n in ("score", "rank")
        ),
    )
    after = ranked.with_columns(model=pl.lit(model)).join(previous, _PAIR, "left")
    yield from Edit(PREDICTED_INTERACTION, before, after).batches()

    incoming = pl.DataFrame({"id": [model], "status": ["active"], "predictions": [len(ranked)]})
    outgoing = outgoing.filter(pl.col("id") != model)
    stored = elements.read_keyed(db, MODEL, incoming, incoming.columns)
    waiting = stored if len(stored) else incoming.with_columns(status=pl.lit("superseded"))
    superseded = outgoing.with_columns(status=pl.lit("superseded"))
    yield from Edit(MODEL, pl.concat([outgoing, waiting]), pl.concat([superseded, incoming])).updates()
