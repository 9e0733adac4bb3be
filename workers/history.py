"""Reading the ledger out of the graph, as it is now or as it was."""

import json
from dataclasses import replace

import polars as pl

from ppigraph.graph.database import Database, Row
from ppigraph.graph.interactome import gene_columns
from ppigraph.graph.overview import release_list
from ppigraph.graph.releases import read_pages
from ppigraph.ingest.ledger import KEYS, LIVE, Ledger
from ppigraph.ingest.picture import EVIDENCE, PAIR, Picture, Release
from ppigraph.workers.errors import JobError


def as_release(stored: Row) -> Release:
    plain = {name: stored[name] for name in ("number", "source", "series", "name", "whole")}
    return Release(**plain, taxa=tuple(json.loads(stored["taxa"])))


def ledger_of(db: Database, first: int, last: int) -> Ledger:
    return Ledger.replayed(read_pages(db, first, last, KEYS))


def picture_at(db: Database, number: int | None = None) -> Picture:
    """The graph as it stood after a release; by default, the last."""
    releases = [as_release(row) for row in release_list(db) if number is None or row["number"] <= number]
    return Picture(ledger_of(db, 1, releases[-1].number if releases else 0), releases)


def with_claims_until(db: Database, today: Picture, number: int) -> Picture:
    """Today's proteins, under today's ids, with only the interactions reported up to a release."""
    claims = Ledger.replayed(read_pages(db, 1, number, ["claims"])).claims
    return Picture(replace(today.ledger, claims=claims), today.releases)


def find_release(db: Database, name: str | int, taxon: int | None = None) -> Row:
    """A release by its number, name or file."""
    releases = release_list(db)
    wanted = str(name).replace("-", "")
    found = [row for row in releases if str(row["number"]) == wanted] or [
        row
        for row in releases
        if wanted in (row["name"].replace("-", ""), row["file"].replace("-", ""))
        and (taxon is None or taxon in json.loads(row["taxa"]))
    ]
    if len(found) == 1:
        return found[0]
    if not found:
        raise JobError(f"No release is called {str(name)!r}. `ppigraph releases` lists them.")
    choices = ", ".join(f"{row['number']} ({row['file']})" for row in found)
    raise JobError(f"Several releases are called {str(name)!r}. Give the number of one: {choices}.")


def compare_releases(db: Database, first: str | int, second: str | int, taxon: int | None) -> pl.DataFrame:
    """The pairs that two releases report differently, with their genes and evidence."""
    today = picture_at(db)

    def reported(release: Row) -> pl.DataFrame:
        series = min(other.number for other in today.releases if other.series == release["series"])
        claims = Ledger.replayed(read_pages(db, series, release["number"], ["claims"])).claims
        return today.summed(
            today.between_proteins(claims.filter(pl.col("series") == series, LIVE, ~pl.col("negative")))
        )

    old, new = (reported(find_release(db, name, taxon)).select(*PAIR, *EVIDENCE) for name in (first, second))
    differs = pl.any_horizontal(pl.col(name) != pl.col(f"{name}_right") for name in EVIDENCE)
    changes = {
        "added": new.join(old, PAIR, "anti"),
        "removed": old.join(new, PAIR, "anti"),
        "changed": new.join(old, PAIR).filter(differs),
    }
    names = gene_columns(*today.tables["proteins"].select("id", "label"))
    return pl.concat(
        rows.sort(PAIR).select(pl.lit(change).alias("change"), *PAIR, names, *EVIDENCE)
        for change, rows in changes.items()
    )


def candidates(picture: Picture) -> dict[str, str]:
    """The proteins that keep a source's id because they could be any of several, with those accessions."""
    unsure = picture.stored_entries.filter(LIVE).drop_nulls("candidates")
    return dict(unsure.select("id", "candidates").sort("id", "candidates").iter_rows())
