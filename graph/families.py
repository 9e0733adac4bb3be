"""Reading and replacing predicted families."""

import polars as pl

from ppigraph.graph import elements
from ppigraph.graph.database import Database, Row
from ppigraph.graph.edits import Edit
from ppigraph.graph.proteins import gene_of
from ppigraph.graph.schema import PREDICTED_FAMILY

COLUMNS = ["id", "gene", "name", "taxon", "family", "score", "model"]


def best_families(db: Database, taxon: int | None, top: int | None) -> list[Row]:
    """Rows of COLUMNS, surest first."""
    return db.read(
        f"""MATCH (a)-[x:PREDICTED_FAMILY]->(b) WHERE $taxon IS NULL OR a.taxon = $taxon
        RETURN a.id AS id, {gene_of("a")} AS gene, a.name AS name, a.taxon AS taxon, b.name AS family,
            x.score AS score, x.model AS model
        ORDER BY score DESC, id {"" if top is None else "LIMIT $top"}""",
        taxon=taxon,
        top=top,
    )


def predicted_families(db: Database, taxon: int) -> pl.DataFrame:
    match = "MATCH (a:Protein {taxon: $taxon})-[x:PREDICTED_FAMILY]->(b)"
    return elements.select(db, PREDICTED_FAMILY, match, taxon=taxon)


def replacement(db: Database, taxon: int, predictions: pl.DataFrame) -> Edit:
    """Call while holding the lease. Predictions that a release has since overtaken are left out."""
    still_open = elements.select(
        db,
        PREDICTED_FAMILY,
        """UNWIND $rows AS x MATCH (a:Protein {id: x.a, taxon: $taxon}), (b:Family {name: x.b})
        WHERE NOT EXISTS { (a)-[:MEMBER_OF]->() }""",
        rows=predictions.to_dicts(),
        taxon=taxon,
    )
    return Edit(PREDICTED_FAMILY, predicted_families(db, taxon), still_open)
