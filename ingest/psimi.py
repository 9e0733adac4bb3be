"""PSI-MI's interactors and sources, which MITAB and PSI-MI XML spell differently but mean alike."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ppigraph.ingest.annotations import is_locus
from ppigraph.ingest.entries import BadValue, Entry
from ppigraph.ingest.identifiers import accession_of, accessions_in, fault_in_id, xrefs_to
from ppigraph.ingest.tables import Role

COMPOUND = "a compound, not a protein"
NUCLEIC_ACID = "RNA, DNA or a gene, not a protein"
COMPLEX = "a complex or a set, not one protein"
ALONE = "one interactor only"

_PROTEIN_TYPES = {"", "MI:0326", "MI:0327", "MI:0329", "MI:2440"}  # protein, peptide, unknown, antibody
_COMPOUND_TYPES = {"MI:0328", "MI:0904", "MI:1100", "MI:2258", "MI:2441", "MI:2442"}
_COMPLEX_TYPES = {"MI:0233", "MI:0314", "MI:0315", "MI:0316", "MI:0317"}
_SET_TYPES = {f"MI:{number}" for number in range(1298, 1308)}  # kinds of complex, then of set
_REASON_BY_DATABASE = {
    **dict.fromkeys(["chebi", "chembl", "chembl compound", "drugbank", "pubchem"], COMPOUND),
    **dict.fromkeys(["rnacentral", "mirbase", "ddbj/embl/genbank"], NUCLEIC_ACID),
    "complex portal": COMPLEX,
}
_UNIPROT = {"uniprotkb", "uniprot", "uniprot/swiss-prot", "swiss-prot", "uniprot knowledge base"}
_SOURCE_NAMES = {"dip": "DIP", "intact": "IntAct", "mint": "MINT", "biogrid": "BioGRID", "grid": "BioGRID"}


class Item(NamedTuple):
    """MITAB's `database:value(note)`."""

    database: str
    value: str
    note: str = ""


def interactor(ids: Sequence[Item], others: Sequence[Item], *, taxon: int | None, type_: str) -> Entry | str:
    """The entry for a protein, or why this is not one. `others` are its alternative ids, names and xrefs."""
    if not ids:
        return ALONE
    if type_ not in _PROTEIN_TYPES:
        return (
            COMPOUND
            if type_ in _COMPOUND_TYPES
            else COMPLEX
            if type_ in _COMPLEX_TYPES | _SET_TYPES
            else NUCLEIC_ACID
        )
    if not type_ and ids[0].database in _REASON_BY_DATABASE:
        return _REASON_BY_DATABASE[ids[0].database]

    items = [*ids, *others]
    xrefs = [xref for item in items for xref in xrefs_to(item.database, [item.value])]
    # Beside a primary accession, alternative ones may be those of fragments or relatives.
    accessions = _accessions(ids) or _accessions([item for item in others if not item.note])
    entry = Entry(_key(ids, xrefs), Role.MENTION, accessions=accessions, xrefs=xrefs, taxon=taxon)
    if fault := fault_in_id(entry.key):
        raise BadValue(fault)
    entry.secondary = _accessions([item for item in others if item.note == "secondary-ac"])
    _add_names(entry, others)
    return entry


def source_name(databases: Collection[str], id_databases: Collection[str]) -> str:
    """The database that a file came from, given who curated its rows and whose ids they carry."""
    if "simulated" in databases:
        return "simulated"
    curators = {_SOURCE_NAMES.get(name, name) for name in databases}
    if len(curators) == 1 and curators <= set(_SOURCE_NAMES.values()):
        return curators.pop()
    # IntAct distributes what the other IMEx members curate.
    if "intact" in id_databases or "IntAct" in curators:
        return "IntAct"
    return curators.pop() if len(curators) == 1 else "PSI-MI"


def _accessions(items: Sequence[Item]) -> list[str]:
    return accessions_in(item.value for item in items if item.database in _UNIPROT or not item.database)


def _key(ids: Sequence[Item], xrefs: Sequence[str]) -> str:
    for item in ids:
        if item.database == "dip":
            return item.value
    for item in ids:
        if item.database in _UNIPROT and accession_of(item.value):
            return item.value.upper()
    if biogrid := [xref for xref in xrefs if xref.startswith("biogrid:")]:
        return biogrid[0].replace("biogrid", "BioGRID")
    database, value, _ = ids[0]
    # A bare number says nothing without its database.
    return (xrefs_to(database, [value]) or [f"{database}:{value}"])[0] if value.isdigit() else value


def _add_names(entry: Entry, items: Sequence[Item]) -> None:
    for database, value, note in items:
        role = note or database  # older files have `gene name:ABP140` for `uniprotkb:ABP140(gene name)`
        symbol = role == "entrez gene/locuslink" and not value.isdigit()  # as BioGRID gives them
        if role == "locus name" or (symbol and is_locus(value)):
            entry.orf = entry.orf or value
        elif (role == "gene name" or symbol) and not entry.gene:
            entry.gene = value
        elif (symbol or role in ("gene name", "gene name synonym", "orf name")) and " " not in value:
            entry.synonyms.append(value)
