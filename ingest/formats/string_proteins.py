"""STRING's protein.aliases and protein.info files: the accessions and names behind its ids."""

from collections import Counter, defaultdict

import polars as pl

from ppigraph.ingest.entries import BadValue, Entry, entry_table
from ppigraph.ingest.files import InputFile, field
from ppigraph.ingest.formats import Options, string_links
from ppigraph.ingest.identifiers import accessions_in, xrefs_to
from ppigraph.ingest.tables import Contents

NAME = "STRING aliases or info"

_XREF_SOURCES = {
    "UniProt_DR_RefSeq": "refseq",
    "UniProt_DR_GeneID": "entrez",
    "UniProt_DR_SGD": "sgd",
    "Ensembl_gene": "ensembl",
}
_GENE_SOURCES = ["preferred_name", "SGD_NAME", "Ensembl_HGNC_symbol", "UniProt_GN_Name"]  # best first
_LOCI = "UniProt_GN_OrderedLocusNames"
_SOURCES = [*_XREF_SOURCES, *_GENE_SOURCES, _LOCI, "UniProt_AC", "Ensembl_UniProt", "UniProt_GN_Synonyms"]


def recognises(file: InputFile) -> bool:
    return _second_column(file) in ("alias", "preferred_name")


def read(file: InputFile, options: Options) -> Contents:
    is_info = _second_column(file) == "preferred_name"
    source = pl.lit("preferred_name") if is_info else field(2)
    entries: dict[str, Entry] = {}
    aliases: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    total = used = 0
    for batch in file.field_batches(4 if is_info else 3, header=True):
        rows = batch.select("line", id=field(0), alias=field(1), source=source)
        for line, id_ in rows.filter(pl.col("id").is_first_distinct()).select("line", "id").iter_rows():
            try:
                entries[id_] = string_links.protein(id_)
            except BadValue as error:
                raise file.error(str(error), line) from None
        wanted = rows.filter(pl.col("source").is_in(_SOURCES))
        for _, id_, alias, name in wanted.iter_rows():
            aliases[id_][name].add(alias)
        total, used = total + rows.height, used + wanted.height
    if not total:
        raise file.error("this STRING file has a header and no rows")
    taken = {accession for by_source in aliases.values() for accession in by_source["UniProt_AC"]}
    _return_to_twins(entries, aliases)
    for id_, by_source in aliases.items():
        _describe(entries[id_], by_source, taken)
    skipped = +Counter({"an alias of a kind that is not used": total - used})
    return Contents(NAME, "STRING", rows=total, skipped=skipped, entries=entry_table(entries.values()))


def _second_column(file: InputFile) -> str:
    first, second, *_ = [*"".join(file.head[:1]).lower().split("\t"), ""]
    return second.strip() if first.strip("# ") == "string_protein_id" else ""


def _return_to_twins(entries: dict[str, Entry], aliases: dict[str, dict[str, set[str]]]) -> None:
    """STRING finds UniProt's entry by sequence, so a gene may carry that of its identical twin."""
    strays: dict[str, dict[str, set[str]]] = {}
    for id_, own in aliases.items():
        orf, loci = entries[id_].orf, {locus.upper() for locus in own[_LOCI]}
        has_another = set(accessions_in(own["Ensembl_UniProt"])) - own["UniProt_AC"]
        if orf and loci and orf.upper() not in loci and has_another:
            rows = {source: own.pop(source) for source in list(own) if source.startswith("UniProt_")}
            strays |= {f"{id_.partition('.')[0]}.{locus}": rows for locus in rows[_LOCI]}
    for twin in strays.keys() & aliases.keys():
        if not aliases[twin]["UniProt_AC"]:
            aliases[twin] |= strays[twin]


def _describe(entry: Entry, aliases: dict[str, set[str]], taken: set[str]) -> None:
    # UniProt_AC includes former accessions, and Ensembl_UniProt those of identical twins.
    by_uniprot, by_ensembl = aliases["UniProt_AC"], aliases["Ensembl_UniProt"]
    entry.accessions = (
        accessions_in((by_uniprot & by_ensembl) or by_uniprot)
        or accessions_in(by_ensembl - taken)
        or accessions_in(by_ensembl)
    )
    for source, database in _XREF_SOURCES.items():
        entry.xrefs += xrefs_to(database, aliases[source])
    own_id = entry.key.partition(".")[2]  # the preferred name of a protein that has no other
    genes = [gene for source in _GENE_SOURCES for gene in sorted(aliases[source]) if gene != own_id]
    entry.gene = next(iter(genes), None)
    entry.synonyms = [name for name in (*genes, *aliases["UniProt_GN_Synonyms"]) if name != entry.gene]
