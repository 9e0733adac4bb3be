"""STRING's physical links, whose proteins get accessions from its aliases file."""

import re
from dataclasses import replace
from functools import partial

from ppigraph.ingest.annotations import is_locus
from ppigraph.ingest.claims import ClaimCollector
from ppigraph.ingest.entries import BadValue, Entry
from ppigraph.ingest.errors import InputError
from ppigraph.ingest.evidence import Evidence
from ppigraph.ingest.files import InputFile, field
from ppigraph.ingest.formats import Options
from ppigraph.ingest.identifiers import xrefs_to
from ppigraph.ingest.series import is_named
from ppigraph.ingest.tables import Contents, Role
from ppigraph.ingest.taxa import parse_taxon

NAME = "STRING links"
DEFAULT_MIN_SCORE = 700  # what STRING calls high confidence
NOT_PHYSICAL = (
    "these are STRING's functional associations, most of which are not physical interactions; "
    "load the protein.physical.links file from STRING's download page instead"
)

_WHOLE = r"(?:(\d+)\.)?protein\.physical\.links(?:\.detailed|\.full)?\.v(\d+(?:\.\d+)?)"


def recognises(file: InputFile) -> bool:
    header = _header(file)
    return header[:2] == ["protein1", "protein2"] and header[-1] == "combined_score"


def read(file: InputFile, options: Options) -> Contents:
    header = _header(file)
    if "protein.links." in file.name or "coexpression" in header:
        raise file.error(NOT_PHYSICAL)
    min_score = DEFAULT_MIN_SCORE if options.min_score is None else options.min_score
    if not 0 <= min_score <= 1000:
        raise InputError(f"STRING's score cut-off must be from 0 to 1000, not {min_score}")
    collector = ClaimCollector(file, protein, partial(_evidence, min_score))
    separator = max(" \t,", key=file.head[0].strip().count)
    for rows in file.field_batches(len(header), separator=separator, header=True):
        collector.add(rows, a=[field(0)], b=[field(1)], evidence=[field(len(header) - 1)])
    contents = collector.contents(NAME, "STRING")
    whole = is_named(file.name, _WHOLE)
    if not whole:
        return contents
    file.check_last_line()
    scope = parse_taxon(whole[1]) if whole[1] else "all"
    return replace(contents, series=f"STRING:{scope}:full", release=whole[2])


def _header(file: InputFile) -> list[str]:
    return "".join(file.head[:1]).lower().replace(",", " ").split()


def protein(id_: str) -> Entry:
    if not re.fullmatch(r"[0-9]+\.\S+", id_):
        raise BadValue(f"expected a STRING id such as 4932.YBR160W, found {id_[:60]!r}")
    taxon, _, own = id_.partition(".")
    xrefs = [f"string:{id_}", *xrefs_to("ensembl", [own])]
    return Entry(id_, Role.MENTION, xrefs=xrefs, taxon=parse_taxon(taxon), orf=own if is_locus(own) else None)


def _evidence(min_score: int, score: str) -> Evidence | str:
    if not re.fullmatch("[0-9]{1,3}|1000", score):
        raise BadValue(f"expected a score from 0 to 1000, found {score[:60]!r}")
    if int(score) < min_score:
        return f"a score below {min_score}"
    return Evidence(["STRING combined score"], ["unspecified"])
