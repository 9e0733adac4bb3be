"""A graph small enough to work answers out by hand, with predictions that are stated and not learnt."""

from support import releases
from support.releases import PULL_DOWN, YEAST, accession

KINASES = "Protein kinase superfamily, Ser/Thr protein kinase family"
HOSTILE = "=1+\"<b>x</b>&'{$a}"


def plant_model(workspace, predictions):
    """`predictions` are (a, b, score), best first, and perhaps a previous rank."""
    workspace.query(
        """CREATE (:Model {id: 'stated', kind: 'ranker', taxon: $taxon, status: 'active', parameters: '{}',
                           metrics: '{}', releases: [], trained_at: datetime()})
        WITH 1 AS once UNWIND range(1, size($rows)) AS rank WITH rank, $rows[rank - 1] AS row
        MATCH (a:Protein {id: row[0]}), (b:Protein {id: row[1]})
        CREATE (a)-[:PREDICTED_INTERACTION {score: row[2], rank: rank, previous_rank: row[3], model: 'stated',
                                            reason: a.label + ' is near ' + b.label}]->(b)""",
        rows=[[accession(a), accession(b), *more] for a, b, *more in predictions],
        taxon=YEAST,
        write=True,
    )


def plant(workspace, folder):
    """G1 to G7: a square 1-2-3-4 with a tail 4-5-6-7. Protein 7 has a hostile name."""
    known = [(1, 2), (2, 3), (3, 4), (1, 4, [PULL_DOWN]), (4, 5), (5, 6), (6, 7), (1, 1)]
    records = {accession(n): {"Gene Names": f"G{n}"} for n in range(1, 7)} | {
        accession(7): {"Gene Names": HOSTILE}
    }
    for numbers, column, value in [
        ((1, 2), "Subcellular location [CC]", "SUBCELLULAR LOCATION: Nucleus."),
        ((3,), "Subcellular location [CC]", "SUBCELLULAR LOCATION: Nucleus, nucleolus."),
        ((4, 6), "Subcellular location [CC]", "SUBCELLULAR LOCATION: Cytoplasm."),
        ((1, 3), "Protein families", KINASES),
        ((6,), "Protein families", "Cyclin family"),
    ]:
        for number in numbers:
            records[accession(number)][column] = value
    workspace.ingest(
        releases.dip(folder / "Scere20200101.txt", known), releases.uniprot(folder / "yeast.tsv", records)
    )
    plant_model(workspace, [(1, 3, 0.9, 1), (1, 6, 0.5, 7), (2, 4, 0.3), (2, 7, 0.1, 2), (3, 5, 0.05, 3)])
    return known
