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
_SOURCES = [*_XREF_SOURCES, *_GENE_SOURCES, "UniProt_AC", "Ensembl_UniProt", "UniProt_GN_Synonyms"]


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
    for id_, by_source in aliases.items():
        _describe(entries[id_], by_source)
    skipped = +Counter({"an alias of a kind that is not used": total - used})
    return Contents(NAME, "STRING", rows=total, skipped=skipped, entries=entry_table(entries.values()))


def _second_column(file: InputFile) -> str:
    first, second, *_ = [*"".join(file.head[:1]).lower().split("\t"), ""]
    return second.strip() if first.strip("# ") == "string_protein_id" else ""


def _describe(entry: Entry, aliases: dict[str, set[str]]) -> None:
    # UniProt_AC includes former accessions, and Ensembl_UniProt those of identical twins.
    by_uniprot, by_ensembl = aliases["UniProt_AC"], aliases["Ensembl_UniProt"]
    entry.accessions = accessions_in((by_uniprot & by_ensembl) or by_uniprot or by_ensembl)
    for source, database in _XREF_SOURCES.items():
        entry.xrefs += xrefs_to(database, aliases[source])
    own_id = entry.key.partition(".")[2]  # the preferred name of a protein that has no other
    genes = [gene for source in _GENE_SOURCES for gene in sorted(aliases[source]) if gene != own_id]
    entry.gene = next(iter(genes), None)
    entry.synonyms = [name for name in (*genes, *aliases["UniProt_GN_Synonyms"]) if name != entry.gene]
