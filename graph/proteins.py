"""Questions about stored proteins: by name, by partner, by vector, and by what they lack."""

from collections.abc import Iterable

from ppigraph.graph.database import Database, Row

VECTORS = {"network": "network_vector", "sequence": "sequence_vector"}


def gene_of(protein: str) -> str:
    """Cypher for the name shown beside a protein's id: its gene, else its ORF, else nothing."""
    return f"nullIf({protein}.label, {protein}.id)"


def genes_by_id(ids: Iterable[str], labels: Iterable[str]) -> dict[str, str]:
    """As `gene_of`, for proteins that have been read already."""
    return {id_: label for id_, label in zip(ids, labels, strict=True) if label != id_}


def having_name(db: Database, folded: str) -> list[list]:
    """The id, taxon and lookup of the proteins that may have a lower-case name."""
    return db.read(
        "MATCH (p:Protein) WHERE p.lookup CONTAINS $token RETURN collect([p.id, p.taxon, p.lookup]) AS rows",
        token=f"={folded}|",
    )[0]["rows"]


def all_names(db: Database) -> list[list]:
    return db.read("MATCH (p:Protein) RETURN collect([p.id, p.taxon, p.lookup]) AS rows")[0]["rows"]


def labels(db: Database, taxon: int | None) -> list[str]:
    return db.read(
        "MATCH (p:Protein) WHERE $taxon IS NULL OR p.taxon = $taxon "
        "RETURN collect(DISTINCT p.label) AS labels",
        taxon=taxon,
    )[0]["labels"]


def has_gene_names(db: Database, taxon: int | None) -> bool:
    cypher = (
        "MATCH (p:Protein) WHERE p.gene IS NOT NULL AND ($taxon IS NULL OR p.taxon = $taxon) RETURN 1 LIMIT 1"
    )
    return bool(db.read(cypher, taxon=taxon))


def search(db: Database, words: list[str], taxon: int | None, top: int) -> list[Row]:
    """Proteins with every lower-case word in a name: exact matches first, then the best connected."""
    return db.read(
        f"""MATCH (p:Protein) WHERE ($taxon IS NULL OR p.taxon = $taxon)
          AND all(word IN $words WHERE p.lookup CONTAINS word OR toLower(p.name) CONTAINS word)
        WITH p, COUNT {{ (p)-[:INTERACTS_WITH]-() }} AS known,
             p.lookup CONTAINS '=' + $text + '|' OR toLower(coalesce(p.name, '')) = $text AS exact
        ORDER BY exact DESC, known DESC, p.id LIMIT $top
        RETURN p.id AS id, {gene_of("p")} AS gene, p.name AS name, p.taxon AS taxon, p.length AS length,
               known, COUNT {{ (p)-[:PREDICTED_INTERACTION]-() }} AS predicted,
               COLLECT {{ MATCH (p)-[:LOCATED_IN]->(l) RETURN l.name ORDER BY l.name }} AS locations,
               COLLECT {{ MATCH (p)-[:MEMBER_OF]->(f) RETURN f.name ORDER BY f.name }} AS families""",
        words=words,
        text=" ".join(words),
        taxon=taxon,
        top=top,
    )


def descriptions(db: Database, ids: list[str]) -> dict[str, list[str]]:
    """Each protein's sequence, gene and name; empty where unknown."""
    [found] = db.read(
        f"""MATCH (p:Protein) WHERE p.id IN $ids
        WITH p, [p.sequence, {gene_of("p")}, p.name] AS parts
        RETURN collect([p.id, [part IN parts | coalesce(part, '')]]) AS rows""",
        ids=ids,
    )
    return dict(found["rows"])


def partners(db: Database, protein: str, top: int | None) -> list[Row]:
    """Predicted partners, best first, then the known ones, which have a `taxon` too."""
    ends = f"a.id AS a, b.id AS b, {gene_of('a')} AS gene_a, {gene_of('b')} AS gene_b"
    predicted = db.read(
        f"""MATCH (a:Protein {{id: $id}})-[p:PREDICTED_INTERACTION]-(b)
        RETURN {ends}, 'predicted' AS status, p.score AS score, p.rank AS rank, p.reason AS reason
        ORDER BY rank""",
        id=protein,
    )
    known = db.read(
        f"""MATCH (a:Protein {{id: $id}})-[k:INTERACTS_WITH]-(b) WITH DISTINCT a, k, b
        RETURN {ends}, 'known' AS status, k.sources AS sources, k.methods AS methods,
               b.taxon AS taxon
        ORDER BY size(k.pubmed) DESC, b""",
        id=protein,
    )
    for row in known:
        sources, methods = ", ".join(row.pop("sources")), ", ".join(row.pop("methods"))
        row["reason"] = f"reported by {sources}" + (f" ({methods})" if methods else "")
    return predicted[:top] + known


def vectors_of(db: Database, protein: str) -> list[str]:
    """Which of `VECTORS` the protein has."""
    [found] = db.read("MATCH (p:Protein {id: $id}) RETURN keys(p) AS keys", id=protein)
    return [name for name, key in VECTORS.items() if key in found["keys"]]


def nearest(db: Database, protein: str, vector: str, top: int) -> list[Row]:
    """Exact neighbours by cosine. They are of the protein's species, since each has its own embedding."""
    key = VECTORS[vector]
    return db.read(
        f"""MATCH (a:Protein {{id: $id}}) WITH a, a.{key} AS own
        MATCH (b:Protein {{taxon: a.taxon}}) WHERE b <> a AND b.{key} IS NOT NULL
        WITH b, 2 * vector.similarity.cosine(own, b.{key}) - 1 AS similarity
        ORDER BY similarity DESC, b.id LIMIT $top
        RETURN b.id AS id, {gene_of("b")} AS gene, b.name AS name, similarity""",
        id=protein,
        top=top,
    )


def incomplete(db: Database) -> list[Row]:
    """Proteins without a sequence or a name, best connected first."""
    [found] = db.read(
        """MATCH (p:Protein) WHERE p.length IS NULL OR (p.name IS NULL AND p.label = p.id)
        WITH p, COUNT { (p)-[:INTERACTS_WITH]-() } AS interactions ORDER BY interactions DESC, p.id
        RETURN collect(p {.id, .taxon, interactions, lacks:
            CASE WHEN p.length IS NOT NULL THEN 'name'
                 WHEN p.name IS NULL AND p.label = p.id THEN 'sequence and name'
                 ELSE 'sequence' END}) AS rows"""
    )
    return found["rows"]
