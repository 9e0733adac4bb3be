"""UniProt's TSV and Excel downloads and id-mapping results, with the column names of any year."""

import re
from collections import Counter

from ppigraph.ingest import annotations, sheets
from ppigraph.ingest.entries import BadValue, Entry, clean_sequence, entry_table
from ppigraph.ingest.files import CUT, InputFile
from ppigraph.ingest.formats import Options
from ppigraph.ingest.identifiers import accession_of, accessions_in, bare_id, xrefs_to
from ppigraph.ingest.tables import Contents, Role
from ppigraph.ingest.taxa import parse_taxon, species_named

NAME = "UniProt table"
ORDER = 1

# Other spellings of a column's name, as `sheets.names` gives them: the old site's, and the REST fields.
_SPELLINGS = {
    "accession": "entry",
    "status": "reviewed",
    "proteinname": "proteinnames",
    "geneprimary": "genenamesprimary",
    "organismname": "organism",
    "ccsubcellularlocation": "subcellularlocationcc",
    "subcellularlocation": "subcellularlocationcc",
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
_OTHER_COLUMNS = {"from", "genenamesprimary", "subcellularlocationcc", "proteinfamilies", "length", "refseq"}
_XREF_COLUMNS = ("refseq", "ensembl", "geneid", "string", "sgd", "dip", "biogrid", "flybase", "wormbase")
_INACTIVE = re.compile(r"deleted|merged|demerged|obsolete", re.IGNORECASE)


def recognises(file: InputFile) -> bool:
    return sheets.find_header(file, _is_header) is not None


def read(file: InputFile, options: Options) -> Contents:
    header = sheets.find_header(file, _is_header)
    assert header
    columns = [_column(name) for name in sheets.names(header)]
    entries: list[Entry] = []
    paths: list[list[str]] = []
    sequences: dict[str, str] = {}
    asked: dict[str, list[Entry]] = {}
    skipped: Counter[str] = Counter()
    rows = 0
    for line, cells in sheets.rows_below(file, header):
        rows += 1
        row = dict(zip(columns, cells, strict=False))
        try:
            entry = _entry(row, options)
            if isinstance(entry, str):
                skipped[entry] += 1
                continue
            if any(cells[len(columns) :]):
                raise BadValue(f"the row has {len(cells)} cells under {len(columns)} column names")
            _check_length(entry, row)
            if entry.sequence and sequences.setdefault(entry.key, entry.sequence) != entry.sequence:
                raise BadValue(f"{entry.key} appears twice, with different sequences")
        except BadValue as error:
            raise file.error(str(error), line) from None
        places = annotations.location_paths(row.get("subcellularlocationcc", ""))
        entry.locations = [path[-1] for path in places]
        paths += places
        entries.append(entry)
        for name in filter(None, row.get("from", "").split(",")):
            asked.setdefault(name.strip(), []).append(entry)
    if not rows:
        raise file.error("this UniProt table has a header and no rows")
    _add_mapped_ids(asked)
    return Contents(
        NAME,
        "UniProt",
        rows=rows,
        skipped=skipped,
        entries=entry_table(entries),
        location_parents=annotations.location_parents(paths),
    )


def _column(name: str) -> str:
    return (
        "from" if name.startswith("yourlist") else _SPELLINGS.get(name, name.removeprefix("crossreference"))
    )


def _is_header(names: list[str]) -> bool:
    columns = {_column(name) for name in names}
    return "entry" in columns and bool(columns & (_TELLING_COLUMNS | _OTHER_COLUMNS))


def _entry(row: dict[str, str], options: Options) -> Entry | str:
    written = bare_id(row.get("entry", "")).upper()
    key = accession_of(written)
    if not key:
        raise BadValue(f"{written[:60]!r} in the Entry column is not a UniProt accession")
    if "-" in written:
        return "an isoform or chain of another entry"
    name = _recommended_name(row.get("proteinnames", ""))
    if _INACTIVE.match(name) and not row.get("sequence"):
        return "a deleted or merged entry"
    reviewed = row.get("reviewed", "").lower()
    entry = Entry(
        key,
        Role.RECORD,
        accessions=[key],
        taxon=parse_taxon(row.get("organismid", ""))
        or species_named(row.get("organism", ""))
        or options.taxon,
        reviewed=reviewed in ("reviewed", "true") if reviewed else None,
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
    for database in _XREF_COLUMNS:
        entry.xrefs += xrefs_to(database, _words(row.get(database, "")))
    return entry


def _check_length(entry: Entry, row: dict[str, str]) -> None:
    length = re.sub(r"\.0+$|\D", "", row.get("length", ""))
    if entry.sequence and length and length != str(len(entry.sequence)):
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


def _add_mapped_ids(asked: dict[str, list[Entry]]) -> None:
    """Record what an id-mapping result says of the ids that were asked for."""
    for name, found in asked.items():
        keys = sorted({entry.key for entry in found})
        xrefs = [
            xref for database in ("refseq", "ensembl", "dip", "sgd") for xref in xrefs_to(database, [name])
        ]
        for entry in found:
            entry.xrefs += xrefs
        former = accessions_in([name])
        if not former or former[0] in keys or any(name in (e.gene, *e.synonyms) for e in found):
            continue
        # A demerged accession is a secondary one of each of its successors, as it is in UniProt.
        for entry in found:
            entry.secondary += former
