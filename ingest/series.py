"""Tells a database's whole download, which replaces its last release, from a file that only adds."""

import re
from dataclasses import replace

import polars as pl

from ppigraph.ingest.claims import species_of_ends
from ppigraph.ingest.tables import Contents
from ppigraph.ingest.taxa import species_named

# A browser may add " (1)" before or among the extensions.
_ENDING = r"(?: ?\(\d+\)|\.(?:txt|tsv|tab\d?|mitab|mi[ft]\d*|psi\d*|xml))*"
_DIP = r"([a-z]{3,}|simulated_(?:\d+_)?)(\d{4})(\d\d)(\d\d)(CR)?"
_BIOGRID = r"BIOGRID-(ALL|ORGANISM|MV-Physical|SYSTEM)-(?:(.+)-)?(\d+\.\d+\.\d+|LATEST)"
_IMEX = r"(intact|mint)|(human|mouse|rat|yeast|ecoli|drome|caeel|arath|schpo)"
_PUBLICATIONS_IN_A_DOWNLOAD = 50  # fewer, and "human.txt" is somebody's search result
_SHARE_OF_A_SPECIES_FILE = 0.9


def is_named(name: str, pattern: str) -> re.Match[str] | None:
    """Whether a file still has its database's own name for it. `Scere20170205_subset.txt` has not."""
    return re.fullmatch(f"(?:{pattern}){_ENDING}", name, re.IGNORECASE)


def with_series(contents: Contents, name: str, *, updated: str | None = None) -> Contents:
    """Fill in series and release where source and name agree. `updated` is the newest date in the file."""
    source = contents.source
    if not contents.taxa:
        return contents
    if source in ("DIP", "simulated") and (match := is_named(name, _DIP)):
        scope = "all" if match[1].lower() == "dip" else _scope(contents, match[1])
        series = f"{source}:{scope}:{'core' if match[5] else 'full'}"
        return replace(contents, series=series, release="-".join(match.group(2, 3, 4)))
    if source == "BioGRID" and (match := is_named(name, _BIOGRID)):
        subject = match[2] or ""
        parts = {
            "all": "all:full",
            "mv-physical": "all:core",
            # By name: two strains have a file each, and a virus's file names its host as often as itself.
            "organism": f"{species_named(subject.replace('_', ' ')) or subject}:full",
            "system": f"all:{subject.lower()}",
        }
        release = match[3] if match[3][0].isdigit() else None
        return replace(contents, series=f"BioGRID:{parts[match[1].lower()]}", release=release)
    if source in ("IntAct", "MINT") and (match := is_named(name, _IMEX)):
        publications = contents.claims["pubmed"].explode(empty_as_null=False).n_unique()
        if publications >= _PUBLICATIONS_IN_A_DOWNLOAD:
            scope = "all" if match[1] else _scope(contents, match[2])
            return replace(contents, series=f"{source}:{scope}:full", release=updated)
    return contents


def _scope(contents: Contents, subject: str) -> str:
    """The species that takes part in nearly every pair, or else the file's own word for what it holds."""
    ends = species_of_ends(contents.entries, contents.claims)
    involved = ends.filter(pl.any_horizontal(pl.all() == contents.taxa[0])).height
    return str(contents.taxa[0]) if involved >= _SHARE_OF_A_SPECIES_FILE * ends.height else subject.lower()
