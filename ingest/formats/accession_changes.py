"""A table of retired accessions and their successors, under a header such as `old` and `new`."""

import re

from ppigraph.ingest import sheets
from ppigraph.ingest.entries import Entry, entry_table
from ppigraph.ingest.files import InputFile
from ppigraph.ingest.formats import Options
from ppigraph.ingest.identifiers import accession_of, bare_id
from ppigraph.ingest.tables import Contents, Role

NAME = "accession changes"
ORDER = 2

_OLD = re.compile(r"(old|secondary|retired|obsolete|former)(accession|acc|ac|id|uniprot|entry)?")
_NEW = re.compile(r"(new|primary|current)(accession|acc|ac|id|uniprot|entry)?")


def recognises(file: InputFile) -> bool:
    return sheets.find_header(file, _columns) is not None or _is_from_and_to(file)


def read(file: InputFile, options: Options) -> Contents:
    header = sheets.find_header(file, _columns)
    if not header:
        raise file.error(
            "accessions under From and To may be an id mapping or interactions; "
            "name the columns old and new for the first, a and b for the second"
        )
    columns = _columns(sheets.names(header))
    entries = []
    for line, cells in sheets.rows_below(file, header):
        written = [cells[column] if column < len(cells) else "" for column in columns]
        old, new = (accession_of(bare_id(text)) for text in written)
        if not old or not new:
            raise file.error(f"{written[bool(old)][:60]!r} is not a UniProt accession", line)
        entries.append(Entry(new, Role.MENTION, accessions=[new], secondary=[old] if old != new else []))
    if not entries:
        raise file.error("the table has a header and no rows")
    return Contents(NAME, "UniProt", rows=len(entries), entries=entry_table(entries))


def _columns(names: list[str]) -> list[int]:
    found = [[n for n, name in enumerate(names) if pattern.fullmatch(name)] for pattern in (_OLD, _NEW)]
    return [positions[0] for positions in found] if all(found) else []


def _is_from_and_to(file: InputFile) -> bool:
    header = sheets.find_header(file, lambda names: names == ["from", "to"])
    first = next(sheets.rows_below(file, header), None) if header else None
    return bool(first and accession_of(first.cells[-1]))
