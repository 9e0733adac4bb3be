"""A plate: the best untested pairs, spread out, with controls and with notes for whoever reads it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from ppigraph.graph import bench, interactome
from ppigraph.graph.database import Database, Row
from ppigraph.graph.overview import release_list
from ppigraph.graph.proteins import genes_by_id
from ppigraph.workers.bench import controls, lists
from ppigraph.workers.bench.results import Results
from ppigraph.workers.bench.spread import Literature, spread
from ppigraph.workers.errors import JobError
from ppigraph.workers.naming import one_species, required_models
from ppigraph.workers.provenance import releases_about
from ppigraph.workers.wording import some_of, species_label

log = logging.getLogger(__name__)

MOST_WELLS = 10_000
_CANDIDATES_PER_WELL = 30  # further down, a pair is too weak to be worth its variety
_FEWEST_CANDIDATES = 3000


@dataclass(frozen=True)
class Wishes:
    wells: int = 96
    taxon: int | None = None
    baits: dict[str, str] = field(default_factory=dict)  # each name, and where it stands
    exclude: Sequence[Path] = ()
    assay: str | None = None
    positive_controls: int = 0
    random_controls: int = 0
    per_protein: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.wells <= MOST_WELLS:
            raise JobError(f"--top must be from 1 to {MOST_WELLS:,}, not {self.wells}.")
        if min(self.positive_controls, self.random_controls) < 0 or self.predictions < 1:
            raise JobError(
                f"The controls must number from 0 to {self.wells - 1}: they count among the --top rows."
            )
        if self.per_protein is not None and self.per_protein < 1:
            raise JobError(f"--per-protein must be 1 or more, not {self.per_protein}.")

    @property
    def predictions(self) -> int:
        return self.wells - self.positive_controls - self.random_controls


@dataclass(frozen=True)
class Plate:
    rows: list[Row]
    notes: list[str]


def _sources(releases: list[Row]) -> list[str]:
    """Each database's last release, and the labs."""
    last = {r["series"]: f"{r['source']} {r['name']}" if r["whole"] else r["source"] for r in releases}
    return list(dict.fromkeys(last.values()))


def _candidates(db: Database, model: Row, baits: list[str], wells: int, unfit: set) -> list[Row]:
    depth = max(_FEWEST_CANDIDATES, _CANDIDATES_PER_WELL * wells)
    # A bait's own best pairs may stand anywhere in the species' list.
    found = bench.predictions_of(db, model["id"], baits or None, 10**9 if baits else depth + len(unfit))
    return [row for row in found if (row["a"], row["b"]) not in unfit][: None if baits else depth]


def design(db: Database, wishes: Wishes) -> Plate:
    taxon = one_species(db, wishes.taxon)
    models = required_models(db, taxon)
    baits = lists.find_baits(db, wishes.baits, taxon)
    excluded = lists.pairs_in(db, wishes.exclude, taxon)
    releases = releases_about(db, taxon)
    results = Results(db, taxon, release_list(db), wishes.assay)
    unfit = results.negative.union(*excluded.values())

    proteins = interactome.proteins(db)
    own = proteins.filter(taxon=taxon)["id"].implode()
    a, b = pl.col("a"), pl.col("b")
    known = interactome.known(db, taxon).filter(a != b, a.is_in(own), b.is_in(own))
    chosen = spread(
        _candidates(db, models[0], baits, wishes.predictions, unfit),
        wishes.predictions,
        Literature(known.select("a", "b", "pubmed").iter_rows()),
        baits=set(baits),
        per_protein=wishes.per_protein,
    )
    if not chosen:
        raise JobError("No predicted pair is left to test. `ppigraph train --top N` stores more.")
    if len(chosen) < wishes.predictions:
        log.warning(
            "Only %s of the %s pairs asked for are available. `ppigraph train --top N` stores more.",
            len(chosen),
            wishes.predictions,
        )

    absent = ", ".join([*_sources(releases), *(path.name for path in excluded)])
    rows = []
    for row in chosen:
        failed = results.assays_failed.get((row["a"], row["b"]))
        tested = f" Negative in {', '.join(failed)}." if failed else ""
        rows.append(row | {"reason": f"{row['reason'].rstrip('.')}.{tested} Not reported in {absent}."})

    genes = genes_by_id(proteins["id"], proteins["label"])
    studied = sorted({*known["a"], *known["b"]})
    for row in [
        *controls.positive_controls(known, wishes.positive_controls, wishes.assay, results.negative),
        *controls.random_controls(db, studied, wishes.random_controls, wishes.seed, unfit),
    ]:
        rows.append(row | {"gene_a": genes.get(row["a"]), "gene_b": genes.get(row["b"])})

    notes = [
        f"{species_label(taxon)}, model {models[0]['id']}. Predicted pairs: {len(chosen)}; "
        f"positive controls: {wishes.positive_controls}; random controls: {wishes.random_controls}.",
        f"The predicted pairs are not reported in {absent}. Another database or a paper may have them.",
        results.yield_in_words(),
    ]
    if results.negative:
        notes.append(f"Pairs left out because they tested negative: {len(results.negative):,}.")
    on_plate = {row[end] for row in chosen for end in "ab"}
    if nameless := sorted(
        on_plate.intersection(proteins.filter(pl.col("name").is_null())["id"]) - genes.keys()
    ):
        notes.append(
            f"Check {some_of(nameless)} first: an id without any name may be a retired one, whose pair is "
            "known under its successor. `ppigraph annotate` asks UniProt."
        )
    if unused := [genes.get(bait, bait) for bait in baits if bait not in on_plate]:
        notes.append(f"These baits got no pair: {some_of(unused)}.")
    return Plate(rows, notes)
