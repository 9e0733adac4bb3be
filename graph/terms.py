"""Questions about locations and families."""

from ppigraph.graph.database import Database
from ppigraph.graph.schema import Edge, Node


def term_names(db: Database, kind: Node) -> list[str]:
    return db.read(f"MATCH (x:{kind.label}) RETURN collect(x.name) AS names")[0]["names"]


def terms_of(db: Database, taxon: int, membership: Edge) -> dict[str, list[str]]:
    """Each protein's broadest locations or families."""
    found = db.read(
        f"""MATCH (p:Protein {{taxon: $taxon}})-[:{membership.label}]->()-[:PART_OF*0..]->(top)
        WHERE NOT (top)-[:PART_OF]->() WITH p, collect(DISTINCT top.name) AS names
        RETURN collect([p.id, names]) AS rows""",
        taxon=taxon,
    )
    return {protein: sorted(names) for protein, names in found[0]["rows"]}
