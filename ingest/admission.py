"""Turns a file's contents into the ledger's next release, or refuses it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from ppigraph.ingest.difference import Difference, claims_of, difference, moves_between
from ppigraph.ingest.errors import InputError
from ppigraph.ingest.ledger import LIVE, Ledger, digest
from ppigraph.ingest.picture import EVIDENCE, PAIR, Picture, Release
from ppigraph.ingest.tables import Contents

# Real releases retire about one pair in a hundred.
_PLAUSIBLE_SHARE_RETIRED = 0.2
_FEW_PAIRS = 10
_OUTCOME = [*PAIR, "negative"]


@dataclass(frozen=True)
class Admitted:
    amendments: Ledger
    difference: Difference
    counts: dict[str, int]  # added, removed, changed, unchanged
    reported: pl.DataFrame  # the pairs of proteins for which it brings new evidence


def admit(
    before: Picture, release: Release, contents: Contents, path: Path, *, force: bool
) -> tuple[Picture, Admitted]:
    """The picture with the release in it, and what it changes. `force` skips the plausibility checks."""
    earlier = [other for other in before.releases if other.series == release.series]
    series = (earlier[0] if earlier else release).number
    if earlier and not force:
        _check_order(earlier[-1], release, path)

    amendments = before.ledger.amendments(contents, series=series, release=release.number)
    after = Picture(before.ledger.amended(amendments), [*before.releases, release])
    if contents.lines:
        amendments = _with_pinned_names(amendments, after, contents, path, series)
        after = Picture(before.ledger.amended(amendments), after.releases)

    changes = difference(before, after, amendments)
    if contents.entries.is_empty() and len(contents.location_parents):
        added = len(changes.rows["location_parents"])
        counts = {
            "added": added,
            "removed": 0,
            "changed": 0,
            "unchanged": len(contents.location_parents) - added,
        }
    elif contents.claims.is_empty() and amendments.claims.is_empty():
        counts = _count_proteins(before, after, changes, series)
    else:
        counts = _count_pairs(before, after, series)
        held = counts["removed"] + counts["changed"] + counts["unchanged"]
        if not force and counts["removed"] > max(_FEW_PAIRS, _PLAUSIBLE_SHARE_RETIRED * held):
            cause = (
                f"it would retire {counts['removed']:,} of the {held:,} pairs of {release.series}, so it may "
                "be cut short or belong to another series; if it is right, add --force"
            )
            raise InputError.at(path, None, cause)
    evidence = amendments.claims.filter(LIVE, ~pl.col("negative")).select("series", *PAIR)
    return after, Admitted(amendments, changes, counts, after.between_proteins(evidence).select(PAIR))


def _version(name: str) -> list[int]:
    """A date or version as numbers, or nothing for any other name."""
    if match := re.fullmatch(r"(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)", name):
        return [int(part) for part in match.groups()]
    return [int(part) for part in re.findall(r"\d+", name)] if re.fullmatch(r"[vV]?[\d._-]+", name) else []


def _check_order(last: Release, release: Release, path: Path) -> None:
    if _version(release.name) and _version(release.name) < _version(last.name):
        cause = (
            f"release {release.name} is older than {last.name}, which is loaded for {last.series}; "
            "to go back, use `ppigraph releases undo`, or add --force"
        )
        raise InputError.at(path, None, cause)


def _with_pinned_names(
    amendments: Ledger, after: Picture, contents: Contents, path: Path, series: int
) -> Ledger:
    """Check the file's names, and note what each means now, so that a later file cannot make it ambiguous."""
    line = pl.col("key").replace_strict(contents.lines, default=None, return_dtype=pl.Int64)
    named = after.entries.filter(pl.col("series") == series).with_columns(line=line).drop_nulls("line")
    named = named.sort("line", "key")
    for entry in named.drop_nulls("candidates").head(1).iter_rows(named=True):
        way_out = (
            "give its accession" if entry["taxon"] else "give its accession, or name the species with --taxon"
        )
        cause = f"{entry['key']!r} could be any of {entry['candidates']}; {way_out}"
        raise InputError.at(path, entry["line"], cause)

    taxa = after.tables["proteins"].select("id", species="taxon")
    named = named.join(taxa, "id", "left", maintain_order="left")
    strangers = named.filter(~pl.col("found"), pl.col("species").is_null())
    if len(strangers) and len(contents.claims):
        more = f" (nor are {len(strangers) - 1:,} more)" if len(strangers) > 1 else ""
        cause = (
            f"{strangers['key'][0]!r} is not a protein of the graph{more}; load the species' UniProt table "
            "first, or name the species with --taxon to add unknown ids as new proteins"
        )
        raise InputError.at(path, strangers["line"][0], cause)

    pins = named.select("key", "species", meant=pl.when("found").then("id"))
    entries = amendments.entries.join(pins, "key", "left")
    pinned = entries.with_columns(pinned="meant", taxon=pl.coalesce("taxon", "species"))
    return replace(amendments, entries=pinned.select(amendments.entries.columns))


def _count_proteins(before: Picture, after: Picture, changes: Difference, series: int) -> dict[str, int]:
    named = set(after.entries.filter(pl.col("series") == series, LIVE)["id"])
    old, new = (set(picture.tables["proteins"]["id"]) for picture in (before, after))
    touched = changes.touched
    differing = {*touched["proteins"]["id"], *touched["located_in"]["a"], *touched["member_of"]["a"]}
    renamed = set(changes.moves.filter(pl.col("old").is_in(list(old)))["new"])
    added, changed = (named & new) - old - renamed, named & ((old & differing) | (new & renamed))
    removed = old - new - set(changes.moves["old"])
    unchanged = named - added - changed
    return {
        "added": len(added),
        "removed": len(removed),
        "changed": len(changed),
        "unchanged": len(unchanged),
    }


def _count_pairs(before: Picture, after: Picture, series: int) -> dict[str, int]:
    """Pairs of proteins against the series' last release; for a file that only adds, against its like."""
    release = after.releases[-1]
    alike = [other.number for other in before.releases if not other.whole and other.source == release.source]
    old_claims = before.ledger.claims.filter(
        pl.col("series").is_in([series] if release.whole else alike), LIVE
    )
    new_claims = after.ledger.claims.filter(pl.col("series") == series, LIVE)

    def stated(claims: pl.DataFrame) -> pl.DataFrame:
        # Both sides go by today's ids, so a pair whose accession changed is the same pair.
        slim = claims.select("series", *_OUTCOME, digest(*EVIDENCE))
        return after.between_proteins(slim).select(digest(*_OUTCOME).alias("pair"), "digest")

    old, new = stated(old_claims), stated(new_claims)
    differing = [new.join(old, old.columns, "anti")]
    if release.whole:
        differing += [
            old.join(new, old.columns, "anti"),
            stated(claims_of(moves_between(before, after), new_claims)),
        ]
    old_pairs, new_pairs = old.select("pair").unique(), new.select("pair").unique()
    kept = new_pairs.join(old_pairs, "pair", "semi")
    changed = len(kept.join(pl.concat(differing), "pair", "semi"))
    return {
        "added": len(new_pairs) - len(kept),
        "removed": len(old_pairs) - len(kept) if release.whole else 0,
        "changed": changed,
        "unchanged": len(kept) - changed,
    }
