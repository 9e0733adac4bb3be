"""One species' part of the graph, as the tables that models are built from."""

import polars as pl

from ppigraph.graph import elements, schema
from ppigraph.graph.database import Database


def _edges(db: Database, edge: schema.Edge, taxon: int, properties: list[str]) -> pl.DataFrame:
    within = "WHERE b.taxon = $taxon" if edge.end is schema.PROTEIN else ""
    match = f"MATCH (a:Protein {{taxon: $taxon}})-[x:{edge.label}]->(b) {within}"
    return elements.select(db, edge, match, properties, taxon=taxon)


def proteins(db: Database, taxon: int, properties: list[str]) -> pl.DataFrame:
    return elements.select(db, schema.PROTEIN, "MATCH (x:Protein {taxon: $taxon})", properties, taxon=taxon)


def known_pairs(db: Database, taxon: int) -> pl.DataFrame:
    return _edges(db, schema.INTERACTS_WITH, taxon, [])


def pairs_within(db: Database, taxon: int) -> int:
    """The interactions that a model can learn from: between two different proteins of the species."""
    return db.read(
        """MATCH (a:Protein {taxon: $taxon})-[:INTERACTS_WITH]->(b) WHERE b.taxon = $taxon AND a <> b
        RETURN count(*) AS pairs""",
        taxon=taxon,
    )[0]["pairs"]


def tables(db: Database, taxon: int) -> dict[str, pl.DataFrame]:
    return {
        "proteins": proteins(db, taxon, ["label", "name", "taxon", "sequence"]),
        "known": _edges(db, schema.INTERACTS_WITH, taxon, ["kinds", "pubmed"]),
        "located_in": _edges(db, schema.LOCATED_IN, taxon, []),
        "member_of": _edges(db, schema.MEMBER_OF, taxon, []),
        "location_parents": elements.read_all(db, schema.LOCATION_PART_OF),
        "family_parents": elements.read_all(db, schema.FAMILY_PART_OF),
    }
