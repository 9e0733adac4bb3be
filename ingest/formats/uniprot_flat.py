"""UniProt's flat file, also called the Swiss-Prot or text format."""

import re

from ppigraph.ingest import annotations, flat_files
from ppigraph.ingest.entries import BadValue, Entry, clean_sequence
from ppigraph.ingest.files import InputFile
from ppigraph.ingest.formats import Options
from ppigraph.ingest.identifiers import accessions_in, xrefs_to
from ppigraph.ingest.records import Records
from ppigraph.ingest.tables import Contents, Role
from ppigraph.ingest.taxa import parse_taxon

NAME = "UniProt flat file"

_FIRST_LINE = re.compile(r"ID   \S+ +\w+; .*\d+ AA\.\s*")


def recognises(file: InputFile) -> bool:
    return any(_FIRST_LINE.fullmatch(line) for line in file.head[:5])


def read(file: InputFile, options: Options) -> Contents:
    records = Records()
    for line, texts in flat_files.records(file, ["ID"]):
        try:
            records.add(_entry(texts, options), _comments(texts, "SUBCELLULAR LOCATION"))
        except BadValue as error:
            raise file.error(str(error), line) from None
    return records.contents(NAME)


def _entry(texts: dict[str, list[str]], options: Options) -> Entry:
    accessions = accessions_in(";".join(texts["AC"]).split(";"))
    if not accessions:
        raise BadValue("the record has no accession")
    key, *secondary = accessions
    name = re.search(r"Full=([^;]*)", annotations.without_evidence(" ".join(texts["DE"])))
    taxon = re.search(r"NCBI_TaxID=(\d+)", " ".join(texts["OX"]))
    entry = Entry(
        key,
        Role.RECORD,
        accessions=[key],
        secondary=secondary,
        taxon=parse_taxon(taxon[1]) if taxon else options.taxon,
        reviewed="Reviewed;" in texts["ID"][0] or "STANDARD;" in texts["ID"][0],
        synonyms=texts["ID"][0].split()[:1],
        name=name[1] if name else None,
        sequence=clean_sequence(key, "".join(texts[flat_files.SEQUENCE])),
        families=annotations.family_paths(_comments(texts, "SIMILARITY").replace("SIMILARITY:", "")),
    )
    _add_genes(entry, annotations.without_evidence(" ".join(texts["GN"])))
    for text in texts["DR"]:
        database, *ids = text.partition(" [")[0].rstrip(".").split("; ")
        # Only Ensembl's later fields are ids of this protein; BioGRID's is a count.
        entry.xrefs += xrefs_to(database, ids if database == "Ensembl" else ids[:1])
    return entry


def _add_genes(entry: Entry, text: str) -> None:
    for kind, listed in re.findall(r"(\w+)=([^;]*)", text):
        names = [name.strip() for name in listed.split(",")]
        if kind == "Name" and not entry.gene:
            entry.gene = names.pop(0)
        elif kind == "OrderedLocusNames" and not entry.orf:
            entry.orf = names.pop(0)
        entry.synonyms += names


def _comments(texts: dict[str, list[str]], topic: str) -> str:
    """A topic's comments as one line, each under its heading. Lines wrap at a space or after a hyphen."""
    joined = re.sub(r"(?<=\w-)\n *", "", "\n".join(texts["CC"]).partition("\n-----")[0])
    return " ".join(" ".join(block.split()) for block in joined.split("-!- ") if block.startswith(topic))
