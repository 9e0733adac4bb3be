"""The tables that every reader returns, whatever the file's format."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial

import polars as pl

_TEXTS = pl.List(pl.String)


class Role(StrEnum):
    """How much a file knows about the protein behind an entry."""

    RECORD = "record"  # UniProt's own entry: `key` is a primary accession
    MENTION = "mention"  # a database's interactor, or a row of a mapping file
    NAME = "name"  # a user's id or gene name, to be looked up among the other entries


# One row for each protein that a file speaks of, under the file's own id. Null means "not stated".
ENTRIES = pl.Schema(
    {
        "key": pl.String(),  # unique in the file and stable across releases: DIP-25N, P09798, HPRD:00001
        "role": pl.String(),
        "accessions": _TEXTS,  # UniProt's, without isoform or chain; several are candidates
        "secondary": _TEXTS,  # former accessions that UniProt merged into this one
        "xrefs": _TEXTS,  # database:id without version, such as refseq:NP_012903
        "taxon": pl.Int64(),  # strains folded into their species
        "reviewed": pl.Boolean(),
        "gene": pl.String(),
        "orf": pl.String(),
        "synonyms": _TEXTS,
        "name": pl.String(),
        "sequence": pl.String(),
        "locations": _TEXTS,  # UniProt's terms
        "families": _TEXTS,  # each a path from the broadest level down, joined by FAMILY_SEPARATOR
    }
)
FAMILY_SEPARATOR = " > "

# One row for each unordered pair of entry keys and outcome. `a <= b`; lists are sorted and distinct.
CLAIMS = pl.Schema(
    {
        "a": pl.String(),
        "b": pl.String(),
        "negative": pl.Boolean(),  # tested, and no interaction found
        "methods": _TEXTS,
        "kinds": _TEXTS,  # of binary, co-complex, enzymatic, unspecified
        "pubmed": _TEXTS,
    }
)

# One row for each step up the hierarchy of locations.
LOCATION_PARENTS = pl.Schema({"name": pl.String, "parent": pl.String})


@dataclass(frozen=True)
class Contents:
    """Everything that one file says."""

    format: str
    source: str  # DIP, IntAct, MINT, BioGRID, HPRD, STRING, UniProt, lab
    series: str | None = None  # set for a database's whole download only; any other file just adds
    release: str | None = None  # as the file or its name gives it: 2017-02-05, 4.4.230, 12.0
    taxa: tuple[int, ...] = ()  # the species that the file's interactions are about
    rows: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # rows left out, by reason
    entries: pl.DataFrame = field(default_factory=partial(pl.DataFrame, schema=ENTRIES))
    claims: pl.DataFrame = field(default_factory=partial(pl.DataFrame, schema=CLAIMS))
    location_parents: pl.DataFrame = field(default_factory=partial(pl.DataFrame, schema=LOCATION_PARENTS))
    lines: dict[str, int] = field(default_factory=dict)  # where each NAME entry first stands, for messages
