"""Questions about models and their predictions."""

import json

from ppigraph.graph.database import Database, Row, undeleted
from ppigraph.graph.proteins import gene_of

PREDICTION_COLUMNS = ["a", "b", "gene_a", "gene_b", "score", "rank", "reason"]


def modelled_taxa(db: Database) -> list[int]:
    """The species that a loaded file is about, or that have been given a model."""
    [found] = db.read(
        """CALL () { MATCH (r:Release) RETURN collect(DISTINCT r.taxa) AS about }
        CALL () { MATCH (m:Model {status: 'active'}) RETURN collect(m.taxon) AS trained }
        RETURN about, trained"""  # collect() drops the null of a node that is deleted meanwhile
    )
    return sorted({*found["trained"], *(taxon for taxa in found["about"] for taxon in json.loads(taxa))})


def read_models(db: Database, taxon: int | None = None) -> list[Row]:
    """Every model's properties, oldest first, with `parameters` and `metrics` decoded."""
    found = db.read(
        f"""MATCH (m:Model) WHERE $taxon IS NULL OR m.taxon = $taxon
        WITH m, m {{.*, trained_at: toString(m.trained_at)}} AS model ORDER BY m.trained_at, m.id
        WHERE {undeleted("m")} RETURN model""",
        taxon=taxon,
    )
    models = [row["model"] for row in found]
    return [model | {name: json.loads(model[name]) for name in ("parameters", "metrics")} for model in models]


def active_models(db: Database, taxon: int | None = None) -> list[Row]:
    return [model for model in read_models(db, taxon) if model["status"] == "active"]


def best_predictions(db: Database, model: str, top: int | None) -> list[list]:
    """Rows of `PREDICTION_COLUMNS`, by rank."""
    return db.read(
        f"""MATCH (a)-[p:PREDICTED_INTERACTION]->(b) WHERE p.rank > 0 AND p.model = $model
        WITH a, p, b ORDER BY p.rank {"" if top is None else "LIMIT $top"}
        RETURN collect([a.id, b.id, {gene_of("a")}, {gene_of("b")}, p.score, p.rank, p.reason]) AS rows""",
        model=model,
        top=top,
    )[0]["rows"]
