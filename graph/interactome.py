"""Known and predicted interactions with their proteins, as tables."""

from collections.abc import Iterable

import polars as pl

from ppigraph.graph import elements, schema
from ppigraph.graph.database import Database
from ppigraph.graph.proteins import genes_by_id

_ENDS = "($taxon IS NULL OR a.taxon = $taxon OR b.taxon = $taxon)"


def proteins(db: Database) -> pl.DataFrame:
    return elements.read_all(db, schema.PROTEIN, ["gene", "label", "name", "taxon"])


def gene_columns(ids: Iterable[str], labels: Iterable[str]) -> pl.Expr:
    """`gene_a` and `gene_b`, for a table with the ids `a` and `b`."""
    genes = pl.col("a", "b").replace_strict(genes_by_id(ids, labels), default=None, return_dtype=pl.String)
    return genes.name.prefix("gene_")


def known(db: Database, taxon: int | None) -> pl.DataFrame:
    """With a species, also the interactions that its proteins have with those of others."""
    match = f"MATCH (a)-[x:INTERACTS_WITH]->(b) WHERE {_ENDS}"
    return elements.select(db, schema.INTERACTS_WITH, match, taxon=taxon).sort("a", "b")


def predicted(db: Database, taxon: int | None, top: int | None = None, min_score: float = 0) -> pl.DataFrame:
    """Best first."""
    match = f"MATCH (a)-[x:PREDICTED_INTERACTION]->(b) WHERE {_ENDS} AND x.score >= $min_score"
    if top is not None:
        match += " WITH a, x, b ORDER BY x.score DESC, x.rank LIMIT $top"
    found = elements.select(
        db,
        schema.PREDICTED_INTERACTION,
        match,
        ["score", "rank", "model", "reason"],
        taxon=taxon,
        top=top,
        min_score=min_score,
    )
    return found.sort(-pl.col("score"), "rank")


def changed_by(db: Database, taxon: int, release: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The predictions that a release confirmed, and the interactions that it retired."""

    def edges(kind: schema.Edge, key: str, condition: str = "true") -> pl.DataFrame:
        match = f"MATCH (a)-[x:{kind.label} {{{key}: $release}}]->(b) WHERE {_ENDS} AND {condition}"
        return elements.select(db, kind, match, taxon=taxon, release=release).sort("a", "b")

    # A corrected sheet takes its positive back, and leaves the record of the prediction.
    confirmed = edges(schema.CONFIRMED_PREDICTION, "release", "(a)-[:INTERACTS_WITH]->(b)").sort("rank")
    return confirmed, edges(schema.RETIRED_INTERACTION, "until")
