"""What a shortlist is chosen from, and what the lab has found so far."""

from ppigraph.graph.database import Database, Row
from ppigraph.graph.proteins import gene_of

_PREDICTION = f"""{{a: a.id, b: b.id, gene_a: {gene_of("a")}, gene_b: {gene_of("b")},
    score: p.score, rank: p.rank, reason: p.reason}}"""


def predictions_of(db: Database, model: str, baits: list[str] | None, top: int) -> list[Row]:
    """The model's best predictions, or those of some proteins."""
    start = "p.rank > 0" if baits is None else "(a.id IN $baits OR b.id IN $baits)"
    return db.read(
        f"""MATCH (a:Protein)-[p:PREDICTED_INTERACTION]->(b:Protein) WHERE {start} AND p.model = $model
        WITH a, p, b ORDER BY p.rank LIMIT $top RETURN collect({_PREDICTION}) AS rows""",
        model=model,
        baits=baits,
        top=top,
    )[0]["rows"]


def negatives(db: Database, taxon: int) -> list[Row]:
    """Pairs tested without success: a, b, assays, since, and whether a model had predicted them."""
    return db.read(
        """MATCH (a)-[n:TESTED_NEGATIVE]->(b) WHERE a.taxon = $taxon
        WITH a, n, b, EXISTS { (a)-[:PREDICTED_INTERACTION|CONFIRMED_PREDICTION]->(b) } AS was
        RETURN collect({a: a.id, b: b.id, assays: n.methods, since: n.since, predicted: was}) AS rows""",
        taxon=taxon,
    )[0]["rows"]


def confirmed_by(db: Database, taxon: int, releases: list[str]) -> list[Row]:
    """The predictions that some releases confirmed: a, b and assays."""
    return db.read(
        """MATCH (a)-[c:CONFIRMED_PREDICTION]->(b) WHERE c.release IN $releases AND a.taxon = $taxon
        MATCH (a)-[k:INTERACTS_WITH]->(b) RETURN a.id AS a, b.id AS b, k.methods AS assays""",
        taxon=taxon,
        releases=releases,
    )


def tables_about(db: Database, taxon: int, releases: list[str]) -> set[str]:
    """Those of the releases that first reported some result for the species."""
    found = db.read(
        """MATCH (:Protein {taxon: $taxon})-[r:INTERACTS_WITH|TESTED_NEGATIVE]->() WHERE r.since IN $releases
        RETURN collect(DISTINCT r.since) AS names""",
        taxon=taxon,
        releases=releases,
    )
    return set(found[0]["names"])


def unrelated(db: Database, pairs: list[tuple[str, str]]) -> set[tuple[str, str]]:
    """Those of the pairs that are neither known nor predicted, and never were."""
    found = db.read(
        """UNWIND $pairs AS pair MATCH (a:Protein {id: pair[0]}), (b:Protein {id: pair[1]})
        WHERE NOT (a)-[:INTERACTS_WITH|PREDICTED_INTERACTION|RETIRED_INTERACTION]-(b)
        RETURN collect(pair) AS pairs""",
        pairs=pairs,
    )
    return {(a, b) for a, b in found[0]["pairs"]}
