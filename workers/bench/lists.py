"""The user's files: baits, pairs that are known elsewhere, and earlier sheets."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ppigraph.graph.database import Database
from ppigraph.ingest import sheets
from ppigraph.ingest.errors import InputError
from ppigraph.ingest.files import InputFile
from ppigraph.ingest.formats import lab_table
from ppigraph.ingest.read import format_of, read_file, read_pairs
from ppigraph.ingest.tables import Contents
from ppigraph.workers.bench import Pair
from ppigraph.workers.errors import JobError
from ppigraph.workers.naming import find_proteins, why_not_found
from ppigraph.workers.wording import species_label

log = logging.getLogger(__name__)

_TITLE_ROWS = 5
_BAIT_HEADINGS = {"bait", "baits", "gene", "genes", "protein", "proteins", "id", "name", "accession", "entry"}


def baits_in(path: Path) -> dict[str, str]:
    """The names in a file's first column, each with the file and line for messages."""
    rows = [row for row in sheets.rows(InputFile(path)) if row.cells[0] and not row.cells[0].startswith("#")]
    if header := next((row for row in rows[:_TITLE_ROWS] if sheets.names(row)[0] in _BAIT_HEADINGS), None):
        rows = [row for row in rows if row.line > header.line]
    if not rows:
        raise InputError.at(path, None, "it names no bait; write one protein on each line")
    return {row.cells[0]: f"{path.name}, line {row.line}: " for row in rows}


def find_baits(db: Database, names: dict[str, str], taxon: int) -> list[str]:
    found = find_proteins(db, names, taxon)
    for name, place in names.items():
        if len(found[name]) != 1:
            raise JobError(place + why_not_found(db, name, found[name], taxon))
    return list(dict.fromkeys(found[name][0].id for name in names))


def _names_by_key(contents: Contents, taxon: int) -> Iterator[tuple[str, list[str]]]:
    """Each entry's names, surest first. Another species' protein may share a gene name, so it gets none."""
    for entry in contents.entries.iter_rows(named=True):
        names = [
            *(entry["accessions"] or ()),
            entry["key"],
            *(entry["xrefs"] or ()),
            entry["orf"],
            entry["gene"],
        ]
        yield entry["key"], [name for name in names if name and entry["taxon"] in (taxon, None)]


def pairs_in(db: Database, paths: Sequence[Path], taxon: int) -> dict[Path, set[Pair]]:
    """The stored pairs that each file lists. A mapping file among them helps to tell the others' proteins."""
    listed: dict[Path, list[tuple[str, str]]] = {}
    names: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        if format_of(path) == lab_table.NAME:  # every row counts: it may be a plate that is not back yet
            listed[path] = read_pairs(path).select("a", "b").rows()
            for key in {key for pair in listed[path] for key in pair}:
                names[key].append(key)
        else:
            contents = read_file(path)
            if len(contents.claims):
                listed[path] = contents.claims.filter(~contents.claims["negative"]).select("a", "b").rows()
            if len(paths) == 1 and contents.entries["accessions"].is_null().all():
                log.warning(
                    "%s has no accessions, so pairs may be missed. Give its mapping file with --exclude too.",
                    path.name,
                )
            for key, more in _names_by_key(contents, taxon):
                names[key] += more
    if paths and not listed:
        raise InputError.at(paths[0], None, "it holds no pairs to exclude")

    found = find_proteins(db, (name for each in names.values() for name in each), taxon)
    # An ambiguous name excludes the pairs of every protein that it could be.
    ids = {key: next((found[name] for name in each if found[name]), []) for key, each in names.items()}
    stored = {}
    for path, pairs in listed.items():
        ends = ((one.id, other.id) for a, b in pairs for one in ids[a] for other in ids[b])
        stored[path] = {(min(pair), max(pair)) for pair in ends}
        if not (placed := sum(bool(ids[a] and ids[b]) for a, b in pairs)):
            raise InputError.at(
                path,
                None,
                f"none of its pairs is between stored proteins of {species_label(taxon)}; if its ids need a "
                "mapping file, give that with --exclude too",
            )
        log.info(
            "%s: %s of its %s pairs are between stored proteins.", path.name, f"{placed:,}", f"{len(pairs):,}"
        )
    return stored
