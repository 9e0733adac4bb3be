"""UniProt's TSV and Excel downloads and id-mapping results, with the column names of any year."""

import re

from ppigraph.ingest import annotations, sheets
from ppigraph.ingest.entries import BadValue, Entry, clean_sequence
from ppigraph.ingest.files import CUT, InputFile
from ppigraph.ingest.formats import Options
from ppigraph.ingest.identifiers import (
    accession_of,
    accessions_in,
    bare_id,
    date_fault,
    is_date,
    xrefs_by_form,
    xrefs_to,
)
from ppigraph.ingest.records import Records
from ppigraph.ingest.tables import Contents, Role
from ppigraph.ingest.taxa import parse_taxon, species_named

NAME = "UniProt table"
ORDER = 1
LOCATION = "subcellularlocationcc"

# Other spellings of a column's name, as `sheets.names` gives them: the old site's, and the REST fields.
_SPELLINGS = {
    "accession": "entry",
    "status": "reviewed",
    "proteinname": "proteinnames",
    "geneprimary": "genenamesprimary",
    "organismname": "organism",
    "ccsubcellularlocation": LOCATION,
    "subcellularlocation": LOCATION,
}
_TELLING_COLUMNS = {
    "entryname",
    "proteinnames",
    "genenames",
    "sequence",
    "organism",
    "organismid",
    "reviewed",
}
_OTHER_COLUMNS = {"from", "genenamesprimary", LOCATION, "proteinfamilies", "length", "refseq"}
_XREF_COLUMNS = {"refseq", "ensembl", "geneid", "string", "sgd", "dip", "biogrid", "flybase", "wormbase"}
_REVIEWED = {"reviewed": True, "true": True, "unreviewed": False, "false": False}
_INACTIVE = re.compile(r"(deleted|obsolete|(de)?merged( into .*)?)\.?", re.IGNORECASE)


def recognises(file: InputFile) -> bool:
    return sheets.find_header(file, _is_header) is not None


def read(file: InputFile, options: Options) -> Contents:
    header = sheets.find_header(file, _is_header)
    assert header
    columns = [_column(name) for name in sheets.names(header)]
    records = Records()
    for line, cells in sheets.rows_below(file, header):
        # Pasted from a web page, or wrapped in its cell, a text has other spaces than UniProt's wording.
        row = {column: " ".join(cell.split()) for column, cell in zip(columns, cells, strict=False)}
        try:
            if any(cells[len(columns) :]):
                raise BadValue(f"the row has {len(cells)} cells under {len(columns)} column names")
            entry = parse_row(row, options)
            if isinstance(entry, str):
                records.skipped[entry] += 1
            else:
                records.add(entry, row.get(LOCATION, ""))
        except BadValue as error:
            raise file.error(str(error), line) from None
    contents = records.contents(NAME)
    if not contents.rows:
        raise file.error("this UniProt table has a header and no rows")
    # UniProt's rows have every cell, so a last one that lacks some, and its line break too, was cut.
    if len(row) < len(set(columns)) and not file.is_workbook:
        file.check_last_line()
    return contents


def by_column(row: dict[str, str]) -> dict[str, str]:
    """A row under UniProt's column labels, as `parse_row` takes it."""
    return {_column(sheets.column_name(label)): cell for label, cell in row.items()}


def _column(name: str) -> str:
    return (
        "from" if name.startswith("yourlist") else _SPELLINGS.get(name, name.removeprefix("crossreference"))
    )


def _is_header(names: list[str]) -> bool:
    columns = {_column(name) for name in names}
    return "entry" in columns and bool(columns & (_TELLING_COLUMNS | _OTHER_COLUMNS))


def parse_row(row: dict[str, str], options: Options) -> Entry | str:
    """The entry without its locations, or the reason to skip the row."""
    written = bare_id(row.get("entry", "")).upper()
    key = accession_of(written)
    if not key:
        raise BadValue(f"{written[:60]!r} in the Entry column is not a UniProt accession")
    if "-" in written:
        return "an isoform or chain of another entry"
    name = _recommended_name(row.get("proteinnames", ""))
    if _INACTIVE.fullmatch(name) and not row.get("sequence"):
        return "a deleted or merged entry"
    for genes in (row.get("genenames", ""), row.get("genenamesprimary", "")):
        if is_date(genes):
            raise BadValue(date_fault(genes))
    entry = Entry(
        key,
        Role.RECORD,
        accessions=[key],
        taxon=parse_taxon(row.get("organismid", ""))
        or species_named(row.get("organism", ""))
        or options.taxon,
        reviewed=_REVIEWED.get(row.get("reviewed", "").lower()),
        gene=next(iter(_words(row.get("genenamesprimary", ""))), None),
        orf=next(iter(_words(row.get("genenamesorderedlocus", ""))), None),
        name=name,
        sequence=clean_sequence(key, row.get("sequence", "")),
        families=annotations.family_paths(row.get("proteinfamilies", "")),
    )
    annotations.add_gene_names(entry, _words(row.get("genenames", "")))
    for column in ("genenamesprimary", "genenamessynonym", "genenamesorderedlocus", "genenamesorf"):
        entry.synonyms += [
            word for word in _words(row.get(column, "")) if word not in (entry.gene, entry.orf)
        ]
    entry.synonyms += _words(row.get("entryname", ""))
    for database in _XREF_COLUMNS & row.keys():
        # In full, a reference is like "ENST01.2; ENSP01.2; ENSG01.3. [P12345-1]", with the quotes.
        entry.xrefs += xrefs_to(database, (word.strip('".') for word in _words(row[database])))
    for asked in _words(row.get("from", "").replace(",", " ")):
        _add_mapped_id(entry, asked)
    _check_length(entry, row)
    return entry


def _check_length(entry: Entry, row: dict[str, str]) -> None:
    length = row.get("length", "")
    if entry.sequence and length.isdecimal() and length != str(len(entry.sequence)):
        raise BadValue(f"{entry.key} has {len(entry.sequence)} residues but a Length of {length}; {CUT}")


def _words(text: str) -> list[str]:
    return text.replace(";", " ").split()


def _recommended_name(names: str) -> str:
    """The first of "Name (Other name) (EC 1.1.1.1) [Cleaved into: ...]"; it may hold brackets of its own."""
    name = re.split(r" \[(?:Cleaved into|Includes):", names)[0]
    depth, end = 0, len(name)
    for position in range(len(name) - 1, 0, -1):
        depth += (name[position] == ")") - (name[position] == "(")
        if depth == 0 and name[position - 1 : position + 1] == " (":
            end = position - 1
        elif depth <= 0 and position < end:
            break
    return name[:end]


def _add_mapped_id(entry: Entry, asked: str) -> None:
    """Record what an id-mapping result says of an id that was asked for."""
    entry.xrefs += xrefs_by_form(asked)
    # A demerged accession becomes a secondary one of each of its successors, as it is in UniProt.
    if asked.upper() not in (name.upper() for name in (entry.gene or "", *entry.synonyms)):
        entry.secondary += [former for former in accessions_in([asked]) if former != entry.key]
