"""Tells a database's whole download, which replaces its last release, from a file that only adds."""

import re
from dataclasses import replace

import polars as pl

from ppigraph.ingest.claims import species_of_ends
from ppigraph.ingest.tables import Contents

_ENDING = r"(?: ?\(\d+\))?(?:\.(?:txt|tsv|tab\d?|mitab|mi[ft]\d*|psi\d*|xml))*"  # a browser's " (1)", then extensions
_DIP_NAME = re.compile(
    rf"([a-z]{{3,}})(?:(?<=simulated)_\d*_?)?(\d{{4}})(\d\d)(\d\d)(CR)?{_ENDING}", re.IGNORECASE
)
_BIOGRID_NAME = re.compile(
    rf"BIOGRID-(ALL|ORGANISM|MV-Physical|SYSTEM)-?(.*?)-?(\d+\.\d+\.\d+|LATEST){_ENDING}"
)
_IMEX_NAME = re.compile(
    rf"(intact|intact-micluster|mint|human|mouse|rat|yeast|ecoli|drome|caeel|arath|schpo){_ENDING}",
    re.IGNORECASE,
)
_PUBLICATIONS_IN_A_DOWNLOAD = 50  # fewer, and "human.txt" is somebody's search result
_SHARE_OF_A_SPECIES_FILE = 0.9


def with_series(contents: Contents, name: str, *, updated: str | None = None) -> Contents:
    """Fill in series and release where the source and the name agree. `updated` is the newest row's date."""
    source = contents.source
    if not contents.taxa:
        return contents
    if source in ("DIP", "simulated") and (match := _DIP_NAME.fullmatch(name)):
        scope = "all" if match[1].lower() == "dip" else _scope(contents)
        series = f"{source}:{scope}:{'core' if match[5] else 'full'}"
        return replace(contents, series=series, release="-".join(match.group(2, 3, 4)))
    if source == "BioGRID" and (match := _BIOGRID_NAME.fullmatch(name)):
        part = {"ORGANISM": f"{contents.taxa[0]}:full", "ALL": "all:full", "MV-Physical": "all:core"}
        series = f"BioGRID:{part.get(match[1], f'all:{match[2].lower()}')}"
        return replace(contents, series=series, release=None if match[3] == "LATEST" else match[3])
    if source in ("IntAct", "MINT") and (match := _IMEX_NAME.fullmatch(name)):
        publications = contents.claims["pubmed"].explode(empty_as_null=False).n_unique()
        if publications >= _PUBLICATIONS_IN_A_DOWNLOAD:
            scope = "all" if match[1].lower().startswith(("intact", "mint")) else _scope(contents)
            return replace(contents, series=f"{source}:{scope}:full", release=updated)
    return contents


def _scope(contents: Contents) -> str:
    """The species that takes part in nearly every pair, or "all"."""
    ends = species_of_ends(contents.entries, contents.claims)
    involved = ends.filter(pl.any_horizontal(pl.all() == contents.taxa[0])).height
    return str(contents.taxa[0]) if involved >= _SHARE_OF_A_SPECIES_FILE * ends.height else "all"
