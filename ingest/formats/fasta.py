"""Protein FASTA, with UniProt's headers or any others."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ppigraph.ingest import annotations, limits
from ppigraph.ingest.entries import BadValue, Entry, clean_sequence, entry_table, named_entry
from ppigraph.ingest.files import CUT, InputFile
from ppigraph.ingest.formats import Options
from ppigraph.ingest.identifiers import accession_of, bare_id, fault_in_id
from ppigraph.ingest.tables import Contents, Role
from ppigraph.ingest.taxa import parse_taxon, species_named

NAME = "FASTA"

_UNIPROT_ID = re.compile(r"(sp|tr)\|[^|]+\|(\S*)", re.IGNORECASE)
_UNIPROT_TAG = re.compile(r"\s(OS|OX|GN|PE|SV)=")
_COMMENT = (";", "#")
_LINES_ABOVE_A_RECORD = 5
_FEWEST_BASES = 20  # a shorter run of A, C, G and T may well be a peptide


class Record(NamedTuple):
    line: int
    id: str
    header: str
    sequence: str

    def parsed_header(self) -> tuple[str, str, dict[str, str]]:
        """The id as written, the protein's name, and UniProt's tags such as GN."""
        written, *rest = self.header.split(maxsplit=1)
        name, *tagged = _UNIPROT_TAG.split(" " + "".join(rest))
        return written, name.strip(), dict(zip(tagged[::2], map(str.strip, tagged[1::2]), strict=True))


def recognises(file: InputFile) -> bool:
    lines = [line.strip() for line in file.head if not line.startswith(_COMMENT)]
    return any(line.startswith(">") for line in lines[: _LINES_ABOVE_A_RECORD + 1])


def read(file: InputFile, options: Options) -> Contents:
    entries: dict[str, Entry] = {}
    lines = {}
    skipped: Counter[str] = Counter()
    found = records(file)
    for record in found:
        entry = _entry(record, options)
        if isinstance(entry, str):
            skipped[entry] += 1
        elif entry.key in entries:
            skipped["a repeat of an earlier record"] += 1
        else:
            entries[entry.key] = entry
            if entry.role == Role.NAME:
                lines[entry.key] = record.line
    source = "lab" if lines else "UniProt"
    table = entry_table(entries.values())
    return Contents(NAME, source, rows=len(found), skipped=skipped, entries=table, lines=lines)


def records(file: InputFile) -> list[Record]:
    """Every record in file order. An id may repeat only with the same sequence. Some may be empty."""
    found = []
    first: dict[str, Record] = {}
    for line, header, text in _blocks(file):
        id_ = bare_id(next(iter(header.split()), ""))
        try:
            if fault := fault_in_id(id_):
                raise BadValue(fault if id_ else "the header has no id")
            record = Record(line, id_, header, clean_sequence(id_, text))
        except BadValue as error:
            raise file.error(str(error), line) from None
        if record.sequence and first.setdefault(id_, record).sequence != record.sequence:
            cause = f"{id_} has a different sequence on line {first[id_].line}; keep one, or rename one"
            raise file.error(cause, line)
        found.append(record)
    if not found[-1].sequence:
        raise file.error(f"the last record, {found[-1].id}, has no sequence; {CUT}", found[-1].line)
    # Real proteomes hold the odd peptide that reads like DNA, so the file is judged as a whole.
    like_bases = [record for record in first.values() if not record.sequence.strip("ACGTUN")]
    if 2 * len(like_bases) >= len(first) and sum(len(r.sequence) for r in like_bases) >= _FEWEST_BASES:
        cause = f"{like_bases[0].id} is a nucleotide sequence; give the translated protein sequences"
        raise file.error(cause, like_bases[0].line)
    return found


def _blocks(file: InputFile) -> Iterator[tuple[int, str, str]]:
    start, header, length = 0, "", 0
    parts: list[str] = []
    for line, text in file.lines():
        text = text.strip().removeprefix("\ufeff")  # joined files keep their byte-order marks
        if text.startswith(">"):
            if start:
                yield start, header, "".join(parts)
            start, header, parts, length = line, text[1:].strip(), [], 0
        elif text.startswith(_COMMENT):
            continue
        elif start:
            parts.append(text)
            length += len(text)
            if length > 2 * limits.MAX_SEQUENCE_LENGTH:
                break  # too long even if spaced out, and refused without reading on
        elif re.fullmatch("[A-Z]{30,}", text):
            raise file.error("a sequence stands before the first header; give it a line such as >name", line)
    yield start, header, "".join(parts)


def _entry(record: Record, options: Options) -> Entry | str:
    if not record.sequence:
        return "a header with no sequence"
    written, name, tags = record.parsed_header()
    taxon = parse_taxon(tags.get("OX", "")) or species_named(tags.get("OS", "")) or options.taxon
    uniprot, accession = _UNIPROT_ID.fullmatch(written), accession_of(record.id)
    if uniprot and accession:
        if "-" in record.id:
            return "an isoform or chain of another entry"
        reviewed = uniprot[1].lower() == "sp"
        entry = Entry(
            accession, Role.RECORD, [accession], taxon=taxon, reviewed=reviewed, synonyms=[uniprot[2]]
        )
    else:
        entry = named_entry(record.id, taxon)
    entry.name, entry.sequence = name, record.sequence
    annotations.add_gene_names(entry, [tags["GN"]] if tags.get("GN") else [])
    return entry
