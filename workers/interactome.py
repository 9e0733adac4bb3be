"""The part of the graph that a user takes away: proteins, and edges marked known or predicted."""

from dataclasses import dataclass

import polars as pl

from ppigraph.graph import interactome
from ppigraph.graph.database import Database
from ppigraph.ingest.evidence import method_id
from ppigraph.ingest.identifiers import accession_of
from ppigraph.workers.errors import JobError
from ppigraph.workers.naming import find_protein
from ppigraph.workers.wording import species_label, species_of

__all__ = ["Interactome", "accession_of", "method_id", "read_interactome"]

EDGES = ("all", "known", "predicted")
_COLUMNS = [
    *("a", "b", "gene_a", "gene_b", "status", "score", "rank", "model", "reason"),
    *("sources", "methods", "kinds", "pubmed", "since"),
]


@dataclass(frozen=True)
class Interactome:
    proteins: pl.DataFrame  # id, gene, label, name, taxon
    edges: pl.DataFrame  # the predicted, best first, then the known


def read_interactome(
    db: Database,
    *,
    taxon: int | None = None,
    edges: str = "all",
    top: int | None = None,
    min_score: float = 0,
    around: str | None = None,
) -> Interactome:
    if edges not in EDGES:
        raise JobError(f"--edges must be one of {', '.join(EDGES)}, not {edges!r}.")
    taxon = taxon and species_of(taxon)
    centre = around and find_protein(db, around, taxon).id
    proteins = interactome.proteins(db)
    if taxon and taxon not in proteins["taxon"]:
        raise JobError(f"No protein of {species_label(taxon)} is loaded.")
    # `ingest` skips a row with this method, so a prediction stays one even if its other columns are cut.
    predicted = interactome.predicted(
        db, taxon, 0 if edges == "known" else None if centre else top, min_score
    )
    predicted = predicted.with_columns(status=pl.lit("predicted"), methods=pl.lit(["interaction prediction"]))
    known = interactome.known(db, taxon).with_columns(status=pl.lit("known"))
    at_centre = pl.any_horizontal(pl.col("a", "b") == centre) if centre else pl.lit(False)
    if centre and top is not None:
        # Weaker predictions among the partners would bury the ones that were asked for.
        predicted = predicted.filter(pl.col("rank") <= pl.col("rank").filter(at_centre).head(top).max())
    table = pl.concat([predicted, known.clear() if edges == "predicted" else known], how="diagonal")
    if centre:
        spokes = table.filter(at_centre)
        table = table.filter(pl.all_horizontal(pl.col("a", "b").is_in([*spokes["a"], *spokes["b"]])))

    ends = pl.concat([table["a"], table["b"]]).unique().implode()
    return Interactome(
        proteins.filter(pl.col("id").is_in(ends)).sort("id"),
        table.with_columns(interactome.gene_columns(proteins["id"], proteins["label"])).select(_COLUMNS),
    )
