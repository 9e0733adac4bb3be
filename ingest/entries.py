"""Builds the table of entries from what a file says of each protein."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import polars as pl

from ppigraph.ingest import limits
from ppigraph.ingest.identifiers import accession_of
from ppigraph.ingest.tables import ENTRIES, Role


class BadValue(ValueError):
    """A value that cannot be used. Whoever knows its file and line turns it into an InputError."""


@dataclass(slots=True)
class Entry:
    """One row of ENTRIES. An empty value means "not stated"."""

    key: str
    role: Role
    accessions: list[str] = field(default_factory=list)
    secondary: list[str] = field(default_factory=list)
    xrefs: list[str] = field(default_factory=list)
    taxon: int | None = None
    reviewed: bool | None = None
    gene: str | None = None
    orf: str | None = None
    synonyms: list[str] = field(default_factory=list)
    name: str | None = None
    sequence: str | None = None
    locations: list[str] = field(default_factory=list)
    families: list[str] = field(default_factory=list)


def named_entry(key: str, taxon: int | None) -> Entry:
    """A user's id. Only an isoform or chain is surely an accession: the gene P2RY12 looks like one too."""
    accession = accession_of(key) if "-" in key else None
    return Entry(key, Role.NAME, accessions=[accession] if accession else [], taxon=taxon)


def entry_table(entries: Iterable[Entry]) -> pl.DataFrame:
    """One row a key, sorted. Entries that share a key are merged, to the same result in any order."""
    by_key: dict[str, Entry] = {}
    for entry in entries:
        by_key[entry.key] = _merged(by_key[entry.key], entry) if entry.key in by_key else entry
    rows = [by_key[key] for key in sorted(by_key)]
    columns = {}
    for name, dtype in ENTRIES.items():
        values = map(attrgetter(name), rows)
        if dtype == pl.List(pl.String):
            # Polars builds a column of lists far faster by splitting texts than from Python lists.
            joined = [
                "\0".join(sorted(set(items))).strip("\0") or None if items else None for items in values
            ]
            columns[name] = pl.Series(joined, dtype=pl.String).str.split("\0")
        else:
            columns[name] = pl.Series([None if value == "" else value for value in values], dtype=dtype)
    return pl.DataFrame(columns, schema=ENTRIES)


def _merged(one: Entry, other: Entry) -> Entry:
    fields: dict[str, Any] = {}
    for name in ENTRIES:
        stated = [value for entry in (one, other) if (value := getattr(entry, name)) not in (None, "")]
        is_list = stated and isinstance(stated[0], list)
        fields[name] = list({*stated[0], *stated[1]}) if is_list else min(stated, default=None)
    return Entry(**fields)


def clean_sequence(key: str, text: str) -> str:
    """Residues in upper case, without spaces or the closing stop."""
    sequence = "".join(text.split()).upper().rstrip("*")
    if len(sequence) > limits.MAX_SEQUENCE_LENGTH:
        raise BadValue(f"the sequence of {key} is over the limit of {limits.MAX_SEQUENCE_LENGTH:,} residues")
    if stray := re.search("[^A-Z]", sequence):
        raise BadValue(
            f"the sequence of {key} has {stray[0]!r} at position {stray.start() + 1}, which is no amino acid"
        )
    return sequence
