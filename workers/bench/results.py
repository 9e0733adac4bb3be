"""What the lab's earlier results mean for its next plate."""

from collections.abc import Iterable

from scipy.special import betaincinv

from ppigraph.graph import bench
from ppigraph.graph.database import Database, Row
from ppigraph.ingest.formats.lab_table import BENCH_SHEET
from ppigraph.ingest.sheets import column_name
from ppigraph.workers.bench import Pair


def _folded(assay: str) -> str:
    """So that Y2H, "yeast two-hybrid" and "two hybrid" are one assay, as are "Co-IP" and "coIP"."""
    return column_name(assay).replace("y2h", "twohybrid").removeprefix("yeast")


def is_among(assay: str | None, assays: Iterable[str]) -> bool:
    """Whether a result counts for an assay. With no name on either side, it does."""
    names = set(map(_folded, assays))
    return not (assay and names) or _folded(assay) in names


class Results:
    """The results in one assay, or in all."""

    def __init__(self, db: Database, taxon: int, releases: list[Row], assay: str | None) -> None:
        self._assay = assay
        sheets = [release["name"] for release in releases if release["format"] == BENCH_SHEET]
        negatives = bench.negatives(db, taxon)
        self.negative = self._pairs(negatives)
        self.assays_failed = {(row["a"], row["b"]): row["assays"] for row in negatives}
        self._hits = self._pairs(bench.confirmed_by(db, taxon, sheets))
        # Controls were never predicted, so they are neither hits nor misses.
        self._misses = self._pairs(row for row in negatives if row["predicted"] and row["since"] in sheets)

    def _pairs(self, rows: Iterable[Row]) -> set[Pair]:
        return {(row["a"], row["b"]) for row in rows if is_among(self._assay, row["assays"])}

    def yield_in_words(self) -> str:
        hits, tested = len(self._hits), len(self._hits | self._misses)
        within = f" in {self._assay}" if self._assay else ""
        if not tested:
            return f"No bench yield is promised until some of your own results{within} are loaded."
        # Clopper and Pearson's interval.
        low = betaincinv(hits, tested - hits + 1, 0.025) if hits else 0
        high = betaincinv(hits + 1, tested - hits, 0.975) if hits < tested else 1
        return (
            f"Your earlier sheets found {hits:,} of {tested:,} predicted pairs positive{within}: "
            f"a yield of {hits / tested:.0%} (95% interval {low:.0%} to {high:.0%}). Pairs further "
            "down the list will probably yield less."
        )
