"""What a graph holds, in counts."""

from ppigraph.graph.database import Database, Row, undeleted


def totals(db: Database) -> Row:
    return db.read(
        """RETURN COUNT { (:Protein) } AS proteins, COUNT { ()-[:INTERACTS_WITH]->() } AS interactions,
        COUNT { ()-[:PREDICTED_INTERACTION]->() } AS predictions, COUNT { (:Release) } AS releases"""
    )[0]


def of_species(db: Database, taxon: int) -> Row:
    """Proteins, how many have a sequence, and predictions."""
    return db.read(
        """MATCH (p:Protein {taxon: $taxon})
        RETURN count(p) AS proteins, count(p.length) AS sequences,
               sum(COUNT { (p)-[:INTERACTS_WITH]->() }) AS interactions,
               sum(COUNT { (p)-[:PREDICTED_INTERACTION]->() }) AS predictions""",
        taxon=taxon,
    )[0]


def release_list(db: Database) -> list[Row]:
    found = db.read(
        f"""MATCH (r:Release) WITH r, r {{.*, loaded_at: toString(r.loaded_at)}} AS release ORDER BY r.number
        WHERE {undeleted("r")} RETURN release"""
    )
    return [row["release"] for row in found]


def release_tag(release: Row) -> str:
    """How a model names a release that it was trained on."""
    return f"{release['source']} {release['name']} ({release['sha256'][:8]})"
