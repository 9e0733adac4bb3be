"""Builds the table of entries from what a file says of each protein."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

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
    by_key: dict[str, list[Entry]] = {}
    for entry in entries:
        by_key.setdefault(entry.key, []).append(entry)
    groups = [by_key[key] for key in sorted(by_key)]
    columns = {}
    for name, dtype in ENTRIES.items():
        stated = [[value for e in group if (value := getattr(e, name)) not in (None, "")] for group in groups]
        if dtype == pl.List(pl.String):
            # Polars builds a column of lists far faster by splitting texts than from Python lists.
            joined = ["\0".join(sorted(set().union(*lists) - {""})) or None for lists in stated]
            columns[name] = pl.Series(joined, dtype=pl.String).str.split("\0")
        else:
            columns[name] = pl.Series([min(values, default=None) for values in stated], dtype=dtype)
    return pl.DataFrame(columns, schema=ENTRIES)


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
