"""BioGRID's TAB3, and the TAB2 before it."""

import re

import polars as pl

from ppigraph.ingest import psimi
from ppigraph.ingest.claims import ClaimCollector
from ppigraph.ingest.entries import BadValue, Entry
from ppigraph.ingest.evidence import GENETIC, Evidence, Term, weigh
from ppigraph.ingest.files import InputFile, field
from ppigraph.ingest.formats import Options
from ppigraph.ingest.identifiers import accessions_in, xrefs_to
from ppigraph.ingest.series import with_series
from ppigraph.ingest.tables import Contents, Role
from ppigraph.ingest.taxa import parse_taxon

NAME = "BioGRID TAB3"

_INTERACTOR_COLUMNS = [
    "biogrid",
    "entrezgene",
    "systematicname",
    "officialsymbol",
    "synonyms",
    "organism",
    "swissprotaccessions",
    "tremblaccessions",
    "refseqaccessions",
]
_REQUIRED = {"biogridinteractora", "biogridinteractorb", "experimentalsystem", "experimentalsystemtype"}
_DIRECT, _ASSOCIATION = "MI:0407", "MI:0914"
# PSI-MI's method and interaction type for each experimental system.
_SYSTEMS = {
    "affinity capture-luminescence": ("MI:0004", ""),
    "affinity capture-ms": ("MI:0004", ""),
    "affinity capture-western": ("MI:0004", ""),
    "biochemical activity": ("MI:0415", ""),
    "co-crystal structure": ("MI:0114", _DIRECT),
    "co-fractionation": ("MI:0401", _ASSOCIATION),
    "co-localization": ("MI:0428", ""),
    "co-purification": ("MI:0401", _ASSOCIATION),
    "cross-linking-ms (xl-ms)": ("MI:0030", ""),
    "far western": ("MI:0047", ""),
    "fret": ("MI:0055", ""),
    "pca": ("MI:0090", ""),
    "protein-peptide": ("MI:0686", _DIRECT),
    "proximity label-ms": ("MI:1313", ""),
    "reconstituted complex": ("MI:0096", ""),
    "surface display": ("MI:0034", ""),
    "two-hybrid": ("MI:0018", ""),
}


def recognises(file: InputFile) -> bool:
    return set(_header(file)) >= _REQUIRED


def read(file: InputFile, options: Options) -> Contents:
    header = _header(file)

    def column(name: str) -> pl.Expr:
        return field(header.index(name)).replace("-", "") if name in header else pl.lit("")

    publications = column("publicationsource" if "publicationsource" in header else "pubmed")
    collector = ClaimCollector(file, _interactor, _evidence)
    for rows in file.field_batches(len(header), header=True):
        collector.add(
            rows,
            a=[column(f"{name}interactora") for name in _INTERACTOR_COLUMNS],
            b=[column(f"{name}interactorb") for name in _INTERACTOR_COLUMNS],
            evidence=[column("experimentalsystem"), column("experimentalsystemtype")],
            publications=publications.str.extract(r"(?i)^(?:pubmed:)?([0-9]+)$").fill_null(""),
        )
    return with_series(collector.contents(NAME, "BioGRID"), file.name)


def _header(file: InputFile) -> list[str]:
    """TAB2's "Organism Interactor A" is TAB3's "Organism ID Interactor A", so the word ID is left out."""
    cells = file.head[0].strip().lower().split("\t") if file.head else []
    return [re.sub(r"\bid\b|\W", "", cell) for cell in cells]


def _interactor(
    id_: str,
    entrez: str,
    orf: str,
    gene: str,
    synonyms: str,
    taxon: str,
    reviewed: str,
    others: str,
    refseq: str,
) -> Entry:
    if not id_.isdigit():
        raise BadValue(f"expected a BioGRID id, found {id_[:60]!r}; the columns may have shifted")
    return Entry(
        f"BioGRID:{id_}",
        Role.MENTION,
        accessions=accessions_in((reviewed or others).split("|")),
        xrefs=[f"biogrid:{id_}", *xrefs_to("entrez", [entrez]), *xrefs_to("refseq", refseq.split("|"))],
        taxon=parse_taxon(taxon),
        gene=gene if gene != orf else None,
        orf=orf,
        synonyms=[synonym for synonym in synonyms.split("|") if " " not in synonym],
    )


def _evidence(system: str, system_type: str) -> Evidence | str:
    system = system.lower()
    if system_type.lower() == "genetic":
        return GENETIC
    if system.endswith("-rna"):
        return psimi.NUCLEIC_ACID
    method, type_ = _SYSTEMS.get(system, ("", ""))
    return weigh([Term(method, system)], [Term(type_)])
