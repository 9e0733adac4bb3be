"""HPRD_ID_MAPPINGS.txt: the accessions behind each HPRD id."""

import re

from ppigraph.ingest.entries import BadValue, entry_table
from ppigraph.ingest.files import InputFile, field
from ppigraph.ingest.formats import Options, hprd
from ppigraph.ingest.identifiers import accessions_in, xrefs_to
from ppigraph.ingest.tables import Contents

NAME = "HPRD id mappings"

_ROW = re.compile(r"\d{1,5}\t[^\t]+\t[^\t]+\t(?:[A-Z]P_[\d.]+|-)\t[\d-]+\t[\d-]+\t[^\t]+\t[^\t]+\s*")


def recognises(file: InputFile) -> bool:
    return any(_ROW.fullmatch(line) for line in file.head[:5])


def read(file: InputFile, options: Options) -> Contents:
    entries = []
    for rows in file.field_batches(8, header=False):
        cells = rows.select("line", *(field(n).alias(str(n)) for n in (0, 1, 3, 4, 6, 7)))
        for line, id_, gene, refseq, entrez, accessions, name in cells.iter_rows():
            try:
                entry = hprd.protein(gene, id_, refseq)
            except BadValue as error:
                raise file.error(str(error), line) from None
            entry.accessions = accessions_in(accessions.split(","))
            entry.xrefs += xrefs_to("entrez", [entrez])
            entry.name = name.strip("-")
            entries.append(entry)
    return Contents(NAME, "HPRD", rows=len(entries), entries=entry_table(entries))
