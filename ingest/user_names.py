"""Which protein each of a user's own ids and gene names is."""

from collections import defaultdict
from collections.abc import Collection

import polars as pl

from ppigraph.ingest.aliases import names_of
from ppigraph.ingest.identifiers import accession_of
from ppigraph.ingest.ledger import LIVE
from ppigraph.ingest.names import Match, best_matches


def _matches(known: pl.DataFrame, wanted: Collection[str]) -> dict[str, list[Match]]:
    taxa = known.group_by("id").agg(pl.col("taxon").min())
    found = names_of(known).filter(pl.col("folded").is_in(list(wanted))).join(taxa, "id")
    matches = defaultdict(list)
    for name, *match in found.select("folded", "id", "tier", "taxon").iter_rows():
        matches[name].append(Match(*match))
    return matches


def identify_names(named: pl.DataFrame, known: pl.DataFrame, modelled: Collection[int]) -> pl.DataFrame:
    """Add `id` and `candidates` to users' entries, and `found`: whether the `known` entries have the protein.

    A name that has become ambiguous since it was loaded keeps the meaning that it had then.
    """
    named = named.sort("series", "key")  # the first spelling of a new protein becomes its id
    spelling = pl.coalesce(pl.col("accessions").list.first(), "key")
    rows = named.select(spelling, "taxon", "pinned").rows()
    wanted = {
        name.lower() for spelt, _, pinned in rows for name in (spelt, accession_of(spelt), pinned) if name
    }
    matches = _matches(known.filter(LIVE), wanted) if rows else {}
    species: dict[str, set[int]] = defaultdict(set)
    for spelt, taxon, _ in rows:
        if taxon is not None:
            species[spelt.lower()].add(taxon)

    taken = set(known["id"]) if rows else set()
    own_ids: dict[tuple[str, int | None], str] = {}

    def own_id(spelt: str, taxon: int | None) -> str:
        spelt = accession_of(spelt) or spelt
        if taxon is None and len(species[spelt.lower()]) == 1:
            taxon = min(species[spelt.lower()])  # a FASTA file, and the pair table that says its species
        key = spelt.lower(), None if accession_of(spelt) else taxon
        if key not in own_ids:
            is_free = spelt not in taken or accession_of(spelt)
            own_ids[key] = spelt if is_free else f"{spelt}@{taxon or 'unknown'}"
            taken.add(own_ids[key])
        return own_ids[key]

    def look_up(name: str | None, taxon: int | None) -> list[str]:
        found = matches.get((name or "").lower(), ())
        return [match.id for match in best_matches(found, taxon=taxon, modelled=modelled)]

    results: list[tuple[str, str | None, bool]] = []
    for spelt, taxon, pinned in rows:
        ids = look_up(spelt, taxon) or look_up(accession_of(spelt), taxon)
        if len(ids) != 1 and pinned:
            ids = again if len(again := look_up(pinned, taxon)) == 1 else [pinned]
        if len(ids) == 1:
            results.append((ids[0], None, True))
        else:
            results.append((own_id(spelt, taxon), ", ".join(ids) or None, False))
    columns = {"id": pl.String, "candidates": pl.String, "found": pl.Boolean}
    return named.hstack(pl.DataFrame(results, schema=columns, orient="row"))
